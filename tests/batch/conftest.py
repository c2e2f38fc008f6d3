from tests.batch.harness import bench

__all__ = ["bench"]
