"""Single-threaded training processes, which are reproducible and faster than sharing cores."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

# Each process loads its own copy of TensorFlow.
_MAX_PROCESS_COUNT = 6


def create_training_pool() -> ProcessPoolExecutor:
    process_count = min(len(os.sched_getaffinity(0)), _MAX_PROCESS_COUNT)
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(process_count, context, initializer=configure_tensorflow)


def configure_tensorflow(thread_count: int = 1) -> None:
    """Configure TensorFlow for fast, deterministic training. Call this before importing it."""
    # oneDNN halves the training time. TensorFlow reads the variable at import.
    os.environ["TF_ENABLE_ONEDNN_OPTS"] = "1"
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(thread_count)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    # This optimization reorders sums differently on each run, so a seed would not fix the weights.
    tf.config.optimizer.set_experimental_options({"arithmetic_optimization": False})
