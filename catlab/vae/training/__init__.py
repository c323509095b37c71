"""The Keras models and their training. Importing any of these loads TensorFlow."""
