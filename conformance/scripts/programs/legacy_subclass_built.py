import tf_keras as keras
from support.deploy import export


class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.up = keras.layers.Conv2DTranspose(2, 3)

    def call(self, x):
        return self.up(x)


net = Net()
net.compute_output_shape((1, 4, 4, 1))
export(net, (4, 4, 1))
