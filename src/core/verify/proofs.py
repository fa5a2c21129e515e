"""Run as `python -c THIS MODULE gpu|cpu`. Each proof fails rather than fall back to the CPU."""

import sys

# A 2x2 filter of ones over a 3x3 image of ones gives four values of 4.
CONVOLVED = 16


def torch(gpu: bool) -> bool:
    import torch

    image = torch.ones(1, 1, 3, 3, device="cuda" if gpu else "cpu")
    result = torch.nn.functional.conv2d(image, image[..., :2, :2])
    return result.sum().item() == CONVOLVED and (result @ result).sum().item() == 128


def tensorflow(gpu: bool) -> bool:
    import tensorflow as tf

    def convolved() -> "tf.Tensor":
        with tf.device("/GPU:0" if gpu else "/CPU:0"):
            return tf.reduce_sum(tf.nn.conv2d(tf.ones((1, 3, 3, 1)), tf.ones((2, 2, 1, 1)), [1, 1, 1, 1], "VALID"))

    if tf.__version__.startswith("1."):
        return tf.Session().run(convolved()) == CONVOLVED
    tf.config.set_soft_device_placement(False)
    result = convolved()
    return result.numpy() == CONVOLVED and ("GPU" in result.device) == gpu


def paddle(gpu: bool) -> bool:
    import paddle

    paddle.set_device("gpu" if gpu else "cpu")
    result = paddle.nn.functional.conv2d(paddle.ones([1, 1, 3, 3]), paddle.ones([1, 1, 2, 2]))
    return result.numpy().sum() == CONVOLVED and paddle.matmul(result, result).numpy().sum() == 128


def onnxruntime(gpu: bool) -> bool:
    import numpy
    import onnxruntime
    from onnxruntime.datasets import get_example

    provider = "CUDAExecutionProvider" if gpu else "CPUExecutionProvider"
    session = onnxruntime.InferenceSession(get_example("mul_1.onnx"), providers=[provider])
    session.disable_fallback()
    # The example multiplies by the numbers 1 to 6.
    result = session.run(None, {"X": numpy.ones((3, 2), "float32")})[0]
    return session.get_providers()[0] == provider and result.sum() == 21


def ctranslate2(gpu: bool) -> bool:
    import tempfile

    import ctranslate2
    import numpy

    width, words = 8, ["<unk>", "<s>", "</s>", "word"]
    spec = ctranslate2.specs.TransformerDecoderModelSpec.from_config(1, 1)
    decoder, layer = spec.decoder, spec.decoder.layer[0]
    attention, feed = layer.self_attention, layer.ffn
    for norm in (decoder.layer_norm, attention.layer_norm, feed.layer_norm):
        norm.gamma, norm.beta = numpy.ones(width, "float32"), numpy.ones(width, "float32")
    rows = [(decoder.embeddings, len(words)), (decoder.projection, len(words)), (attention.linear[0], 3 * width)]
    for part, count in rows + [(square, width) for square in (attention.linear[1], feed.linear_0, feed.linear_1)]:
        part.weight = numpy.zeros((count, width), "float32")
    # Only the last word has any weight, so the model must say it.
    decoder.projection.weight[-1] = 1
    spec.register_vocabulary(words)
    spec.validate()
    spec.optimize()
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        generator = ctranslate2.Generator(folder, device="cuda" if gpu else "cpu")
        return generator.generate_batch([["<s>"]], max_length=2)[0].sequences[0][-1] == "word"


def jax(gpu: bool) -> bool:
    import jax

    square = jax.device_put(jax.numpy.ones((2, 2)), jax.devices("gpu" if gpu else "cpu")[0])
    return float((square @ square).sum()) == 8


def cupy(gpu: bool) -> bool:
    import cupy

    square = cupy.ones((2, 2))
    return float((square @ square + 1).sum()) == 12


if not globals()[sys.argv[1]](sys.argv[2] == "gpu"):
    sys.exit("It did not use the GPU, or its result was wrong.")
print("cuda-setup: proven")
