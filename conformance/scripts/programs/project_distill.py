import keras, numpy as np
from keras import layers
from support.deploy import export
def cnn(w, name):
    return keras.Sequential([keras.Input((28, 28, 1)), layers.Conv2D(w, 3, 2, "same"), layers.LeakyReLU(.2), layers.MaxPooling2D(2, 1, "same"), layers.Conv2D(2 * w, 3, 2, "same"), layers.Flatten(), layers.Dense(10)], name=name)
class Distiller(keras.Model):
    def __init__(self, student, teacher):
        super().__init__(); self.teacher, self.student = teacher, student
    def call(self, x): return self.student(x)
d = Distiller(student=cnn(4, "s"), teacher=cnn(16, "t"))
d.compile("adam", "mse"); d.fit(np.random.rand(4, 28, 28, 1), np.random.rand(4, 10), verbose=0)
results = {"student": (d.student, 1), "teacher": (d.teacher, 2)}
best, _ = results["student"]
best.save("best.keras")
export(keras.saving.load_model("best.keras", compile=False), (28, 28, 1))
