"""The baselines for the core: descent as a course writes it, and as PyTorch runs it."""

from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.least_squares.exact import design

TORCH_RULES: dict[str, tuple[str, dict[str, Any]]] = {
    "momentum": ("SGD", {"momentum": 0.9}),
    "nesterov": ("SGD", {"momentum": 0.9, "nesterov": True}),
    "adagrad": ("Adagrad", {}),
    "rmsprop": ("RMSprop", {}),
    "adam": ("Adam", {}),
}


def sgd(x: Floats, y: Floats, t0: float, t1: float, epochs: int, seed: int = 42) -> Floats:
    """The last θ of stochastic descent, one Python iteration a step, with every step recorded."""
    X, m = design(x), len(y)
    rng = np.random.RandomState(seed)
    path = [theta := rng.randn(X.shape[1])]
    for t in range(epochs * m):
        i = rng.randint(m)
        xi, yi = X[i : i + 1], y[i : i + 1]
        theta = theta - t0 / (t + t1) * 2 * xi.T.dot(xi.dot(theta) - yi)
        path.append(theta)
    return path[-1]


def torch_batch(x: Floats, y: Floats, cost: str, rule: str, eta: float, steps: int) -> Floats:
    """The last θ of batch descent from 0, by torch.optim, with the gradient as a formula."""
    import torch

    X, target = torch.tensor(design(x)), torch.tensor(y)
    theta = torch.zeros(X.shape[1], dtype=torch.float64)
    name, options = TORCH_RULES[rule]
    optimiser = getattr(torch.optim, name)([theta], lr=eta, **options)
    for _ in range(steps):
        if cost == "log":
            theta.grad = X.T @ (torch.sigmoid(X @ theta) - target) / len(y)
        else:
            theta.grad = 2 / len(y) * (X.T @ (X @ theta - target))
        optimiser.step()
    return np.array(theta.tolist())
