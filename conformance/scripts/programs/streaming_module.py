import tensorflow as tf
from support.deploy import write


class Smoother(tf.Module):
    def __init__(self):
        self.state = tf.Variable(tf.zeros([1, 4]), trainable=False)

    @tf.function(input_signature=[tf.TensorSpec([1, 4])])
    def step(self, x):
        smoothed = 0.9 * self.state + 0.1 * x
        self.state.assign(smoothed)
        return smoothed


smoother = Smoother()
write(tf.lite.TFLiteConverter.from_concrete_functions([smoother.step.get_concrete_function()], smoother))
