"""The engines that read a label."""
