"""From pixels to a scene: words, rules, and maps of the kinds of ink."""
