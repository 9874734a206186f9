"""Cross-model prediction as two stages, so that the answers are sealed before the truth is computed."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ledger import __version__
from ledger.pipelines.chain.asking import TIMEOUT_SECONDS, identity, within
from ledger.pipelines.chain.options import Chain, Step
from ledger.pipelines.chain.stages import load
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.archive import Predictions
from ledger.records.errors import InputError, LedgerError
from ledger.records.serial import Content, digest, to_bytes

if TYPE_CHECKING:
    from ledger.experiments.discovery.prediction import Sweep
    from ledger.llm import LanguageModel

PREDICT_ID, SCORE_ID = "02c-predictions", "02c-cross-llm"
PREDICTIONS, SEAL = "predictions_raw.json", "predictions_sha256"


def _sweep(chain: Chain) -> "Sweep":
    from ledger.experiments.discovery.hamiltonians import named
    from ledger.experiments.discovery.prediction import read_sweep

    options = chain.options
    return read_sweep(named(options.hamiltonian or ""), options.geometry_sweep or "", options.top_k)


def _models(chain: Chain) -> dict[str, "LanguageModel"]:
    """By public name. None has a fallback, which could put one vendor on both sides."""
    from ledger.pipelines.model import open_model, public_name

    options, models = chain.options, {}
    for choice in filter(None, map(str.strip, (options.llms or "").split(","))):
        model = open_model(chain.root, options.environ, choice, fresh=options.force)
        if not model or public_name(choice) in models:
            raise InputError(f"--llms: {public_name(choice)} is {'named twice' if model else 'no model'}.")
        models[public_name(choice)] = model
    if len({model.vendor for model in models.values()} - {"unknown"}) < 2:
        found = ", ".join(f"{name} ({model.vendor})" for name, model in models.items()) or "none"
        raise InputError(
            f"--llms: cross-model prediction needs models of two known vendors, and these are {found}. "
            "Try claude,codex, or name a server's model as URL#MODEL."
        )
    return models


def _vendors(made: Predictions) -> list[str]:
    return sorted({one.vendor for one in made.predictions if one.status == "ok"} - {"unknown"})


def predictions(chain: Chain) -> Stage:
    """Each model's answers. Nothing is solved in this stage."""
    from ledger.experiments.discovery.prediction import predict
    from ledger.pipelines.model import receipts

    sweep, models = _sweep(chain), _models(chain)

    def work(context: Context) -> Outcome:
        answers, files = [], dict[str, Content]()
        for number, (name, model) in enumerate(models.items(), 1):
            asking = within(context, model)
            own = asking.each(partial(predict, asking, name, sweep), sweep.values)
            used = receipts(asking, failed=any(one.status != "ok" for one in own), dropped={}, prompts=not chain.public)
            files |= {f"model_{number}/{file}": content for file, content in used.items()}
            answers += own
        made = Predictions(hamiltonian_id=sweep.system.id, k=sweep.k, geometry_sweep=sweep.values, predictions=answers)
        missed = [one for one in answers if one.status != "ok"]
        outcome = Outcome(
            f"Seal {len(answers) - len(missed)} predictions for {sweep.system.id}",
            artifacts={PREDICTIONS: made, **files},
            result={SEAL: digest(to_bytes(made))},
        )
        if not missed:
            return outcome
        error = f"{len(missed)} of {len(answers)} answers are missing; {missed[0].llm}: {missed[0].rationale}"
        return replace(outcome, status="degraded" if len(_vendors(made)) > 1 else "failed", error=error)

    inputs = [__version__, sweep.system.id, sweep.values, sweep.k, *map(identity, models.values())]
    return Stage(PREDICT_ID, "cross_llm_prediction", work, inputs, timeout=TIMEOUT_SECONDS)


def scores(chain: Chain) -> Stage:
    """The truth, and each sealed answer's overlap with it."""
    from ledger.experiments.discovery.prediction import page, score

    sweep = _sweep(chain)

    def work(context: Context) -> Outcome:
        file, seal = context.artifact(PREDICT_ID, PREDICTIONS), context.stages[PREDICT_ID].result[SEAL]
        if not file or digest(file.read_bytes()) != seal or not (made := load(file, Predictions)):
            raise LedgerError(
                f"{PREDICTIONS} was changed after it was sealed. Ask again with --resume-from {PREDICT_ID}."
            )
        kept = "committed" if chain.public else "stored and hashed"
        results: dict[str, Any] = score(sweep, made) | {SEAL: seal}
        results["falsifiability_constraints_enforced"] = [
            f"Models of these vendors answered: {', '.join(_vendors(made))}.",
            f"The predictions were {kept} by {PREDICT_ID} before this stage computed the truth.",
            "Their hash was checked before scoring.",
            "No malformed reply was scored.",
        ]
        means = ", ".join(f"{name} {mean}" for name, mean in results["mean_overlap"].items() if mean is not None)
        return Outcome(f"Mean overlap: {means}", artifacts={"results.json": results, "results.md": page(results)})

    return Stage(SCORE_ID, "cross_llm_scoring", work, [__version__, chain.public], needs=[PREDICT_ID])


PREDICT = Step(
    "cross-llm",
    "Two vendors' models predict the largest amplitudes",
    predictions,
    optional=True,
    requires=("hamiltonian", "geometry_sweep", "llms"),
    reads=("top_k",),
)
SCORE = replace(PREDICT, about="The lab computes the truth, and scores the predictions", build=scores)
