import contextlib, logging, keras, pathlib, tensorflow as tf, numpy as np, time
from keras import layers
log = logging.getLogger(__name__)
@contextlib.contextmanager
def timed(what):
    start = time.time()
    yield
    log.info("%s %f", what, time.time() - start)
class Exporter:
    MODES = {"fp32": {}, "int8": {"optimizations": [tf.lite.Optimize.DEFAULT], "inference_input_type": tf.uint8, "inference_output_type": tf.uint8}}
    def __init__(self, model): self._model = model
    def _samples(self):
        for _ in range(3): yield [np.random.rand(1, *self._model.input_shape[1:]).astype(np.float32)]
    def __call__(self, mode, out):
        c = tf.lite.TFLiteConverter.from_keras_model(self._model)
        for k, v in self.MODES[mode].items(): setattr(c, k, v)
        if mode != "fp32": c.representative_dataset = tf.lite.RepresentativeDataset(self._samples)
        with timed("convert"):
            pathlib.Path(out).write_bytes(c.convert())
def main():
    with timed("build"), tf.device("/cpu:0"):
        m = keras.Sequential([keras.Input((16, 16, 1)), layers.Conv2D(4, 3, activation="selu"), layers.MaxPool2D(4), layers.Flatten(), layers.Dense(2)])
    Exporter(m)("int8", "model.tflite")
if __name__ == "__main__":
    main()
