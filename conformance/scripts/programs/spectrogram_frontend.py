import tensorflow as tf
from support.deploy import export
from tensorflow import keras


def log_mel(wave):
    power = tf.square(tf.abs(tf.signal.stft(wave, frame_length=64, frame_step=32, fft_length=64)))
    bank = tf.signal.linear_to_mel_weight_matrix(8, power.shape[-1], 8000, 20.0, 3800.0)
    return tf.expand_dims(tf.math.log(tf.tensordot(power, bank, 1) + 1e-6), -1)


model = keras.Sequential([keras.Input((256,), batch_size=1), keras.layers.Lambda(log_mel), keras.layers.Conv2D(2, 3)])
export(model, (256,), integer_ends=False)
