"""One small fault in a finished model, as old converters and editing tools leave them."""

from conformance.generators.ethos_u.draw import TYPES, Draw, dims


def damage(draw: Draw) -> None:
    tensor = draw.choice([tensor for tensor in draw.graph.tensors if tensor.data is None])
    shape = dims(tensor)
    match draw.randrange(7):
        case 0:
            tensor.shape, tensor.signature = draw.pick(None, []), None
        case 1:
            tensor.signature = [draw.pick(size, -1) for size in shape]
        case 2:
            tensor.type = draw.choice(TYPES)
        case 3:
            tensor.scales, tensor.zero_points = [], []
        case 4:
            tensor.scales, tensor.zero_points = [draw.pick(0.0, 1e-40, 1e-12, 0.3, 4e9, 5e9)], [0]
        case 5:
            tensor.scales, tensor.zero_points = [0.1], [draw.pick(-129, -1, 128, 256)]
        case 6 if shape and shape[-1] < 20:
            tensor.scales, tensor.zero_points, tensor.axis = [0.1] * shape[-1], [0] * shape[-1], len(shape) - 1
