"""Fits the student to the teacher's labels."""

import os
from collections.abc import Callable

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from kb.arrays import Floats, Pairs
from kb.neural.inputs import Inputs
from kb.neural.student import SEARCH_WIDTH
from scripts.distil.network import Head, Tower

_BATCH, _LEARNING_RATE, _DECAY = 512, 3e-3, 0.1
# The teacher is overconfident, and softer labels carry its ranking too.
_TEMPERATURE = float(os.environ.get("TEMP", 2))
_SHIFT = float(os.environ.get("SHIFT", 2))
_UNRELATED = float(os.environ.get("UNREL", 0.5))


def train(
    inputs: Inputs,
    pairs: Pairs,
    log_odds: Floats,
    epochs: int,
    after_epoch: Callable[[Tower, Head], None] = lambda *_: None,
) -> tuple[Tower, Head]:
    """`log_odds` has a column for entailment and one for contradiction."""
    torch.manual_seed(0)
    pairs, log_odds = _with_unrelated(pairs, log_odds)
    tower, head = Tower(), Head()
    predicates = torch.from_numpy(inputs.of_predicates())
    blocks = [inputs.of_pairs(block) for block in np.array_split(pairs, len(pairs) // 10_000 + 1)]
    words, whole = (
        torch.from_numpy(np.concatenate([b[name] for b in blocks])) for name in blocks[0]
    )
    u, v, swapped = torch.from_numpy(pairs).T
    targets = torch.sigmoid((torch.from_numpy(log_odds).float() - _SHIFT) / _TEMPERATURE)

    parameters, steps = [*tower.parameters(), *head.parameters()], len(pairs) // _BATCH
    optimiser = torch.optim.AdamW(parameters, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, epochs * steps, pct_start=0.1
    )
    for _ in range(epochs):
        tower.train(), head.train()
        for rows in torch.randperm(len(pairs))[: steps * _BATCH].split(_BATCH):
            with torch.autocast("cpu", torch.bfloat16):
                premise = tower(predicates[u[rows]])[:, 0]
                hypotheses = tower(predicates[v[rows]])[:, 1:]
                hypothesis = torch.where(
                    swapped[rows, None] == 1, hypotheses[:, 1], hypotheses[:, 0]
                )
                logits = head(premise, hypothesis, words[rows], whole[rows]).float()
            losses = binary_cross_entropy_with_logits(logits, targets[rows], reduction="none")
            loss = losses[:, 0].mean() + 0.3 * losses[:, 1].mean()
            loss += 0.1 * _search_loss(premise, hypotheses, swapped[rows], targets[rows, 0])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        after_epoch(tower.eval(), head.eval())
    return tower, head


def _with_unrelated(pairs: Pairs, log_odds: Floats) -> tuple[Pairs, Floats]:
    """Adds random pairs as false. The labelled ones are all near, and most real ones are not."""
    random, count = np.random.default_rng(0), int(len(pairs) * _UNRELATED)
    unrelated = np.column_stack([random.choice(column, count) for column in pairs.T])
    return np.vstack([pairs, unrelated]), np.vstack([log_odds, np.tile([-8, -3], (count, 1))])


def _search_loss(
    premise: torch.Tensor, hypotheses: torch.Tensor, swapped: torch.Tensor, targets: torch.Tensor
) -> torch.Tensor:
    """A true hypothesis should outrank the batch's others, in both argument orders."""
    true = (targets > 0.6).nonzero()[:, 0]
    scores = (
        premise[true, :SEARCH_WIDTH].float()
        @ hypotheses[..., :SEARCH_WIDTH].flatten(0, 1).float().T
    )
    return cross_entropy(scores / SEARCH_WIDTH**0.5, 2 * true + swapped[true])
