import tensorflow as tf


@tf.function(input_signature=[tf.TensorSpec([1, 40, 40, 3], tf.uint8)])
def prep(img):
    x = tf.image.convert_image_dtype(img, tf.float32)
    x = tf.image.central_crop(x, 0.8)
    x = tf.image.resize(x, (16, 16))
    x = tf.image.rgb_to_grayscale(x)
    x = tf.image.per_image_standardization(x)
    return tf.image.flip_left_right(x)


converter = tf.lite.TFLiteConverter.from_concrete_functions([prep.get_concrete_function()], prep)
open("model.tflite", "wb").write(converter.convert())
