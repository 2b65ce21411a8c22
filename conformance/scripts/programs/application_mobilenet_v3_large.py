import tf_keras as keras
from support.deploy import export

fixed = keras.Input((32, 32, 3), batch_size=1)
model = keras.applications.MobileNetV3Large(
    (32, 32, 3), alpha=0.35, input_tensor=fixed, weights=None, include_top=False, include_preprocessing=False
)
export(model, (32, 32, 3))
