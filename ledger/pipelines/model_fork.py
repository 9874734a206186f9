"""`--with-cross-model`: one chain on two vendors' models, and where they disagree."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger.audit.detect import gravest_first
from ledger.audit.panel.compare import Opinion, answers, compare
from ledger.audit.panel.fallacies import same_finding
from ledger.pipelines.chain.names import FALLACIES, FORK_FILE
from ledger.pipelines.chain.options import Options
from ledger.pipelines.model import open_model, public_name
from ledger.records.errors import InputError
from ledger.records.ids import slugify
from ledger.records.text import read_text
from ledger.store.files import write
from ledger.store.runs import read_run

if TYPE_CHECKING:
    from ledger.pipelines.chain.run import ChainResult

REPORT = "cross_model.md"


def cross_model(
    options: Options, root: Path | None, folder: Path, run: Callable[[Options, Path | None], "ChainResult"]
) -> "ChainResult":
    """Run a branch for each model below `folder`. One that fails does not stop the other, and fails the whole."""
    choices = _choices(options, root)
    names = [public_name(choice) for choice in choices]
    names = names if names[0] != names[1] else [f"{name}-{number}" for number, name in enumerate(names, 1)]
    single = replace(options, with_cross_model=False, llms=options.llms if options.geometry_sweep else None)
    results = {
        name: run(replace(single, llm=choice, outdir=folder / f"{slugify(name).replace('-', '_')}_branch"), root)
        for name, choice in zip(names, choices, strict=True)
    }
    comparison, page = compare(*(_opinion(name, result) for name, result in results.items()))
    branches = [
        {
            "branch": result.outdir.name,
            "llm": name,
            "rc": int(bool(result.error)),
            "pipeline_summary": f"{result.outdir.name}/pipeline_summary.json",
            "chain_config": f"{result.outdir.name}/_chain_config.json",
        }
        for name, result in results.items()
    ]
    index = {"pipeline": options.pipeline, "fork": "cross-model", "branches": branches, **comparison}
    write(folder, {FORK_FILE: index, REPORT: page})
    first, second = results.values()
    more = [finding for finding in second.findings if not any(same_finding(finding, f) for f in first.findings)]
    return replace(
        first,
        outdir=folder,
        report=folder / REPORT,
        findings=gravest_first([*first.findings, *more]),
        status=min(first.status, second.status, key=("failed", "blocked", "paused", "unfinished", "done").index),
        not_assessed=list(dict.fromkeys([*first.not_assessed, *second.not_assessed])),
        notice=" ".join(filter(None, (comparison["note"], first.notice))),
        error="\n".join(f"{name}: {result.error}" for name, result in results.items() if result.error) or None,
    )


def _choices(options: Options, root: Path | None) -> list[str]:
    """Both models are opened first, so that a missing one is known before the other is paid."""
    if options.with_codex_fallback:
        raise InputError(
            "--with-codex-fallback could put one model on both sides of --with-cross-model. Leave one out."
        )
    if options.llm != "none":
        raise InputError("--with-cross-model runs claude and codex. Name two others with --llms A,B, not with --llm.")
    choices = [choice.strip() for choice in (options.llms or "claude,codex").split(",")]
    models = [open_model(root, options.environ, choice or "none") for choice in choices]
    if len(models) != 2 or not all(models):
        raise InputError("--with-cross-model compares exactly two models: --llms A,B.")
    vendors = {model.vendor for model in models if model}
    if len(vendors) == 1:
        raise InputError(f"Both models' vendor is {vendors.pop()}, so their agreement would show little. Change one.")
    return choices


def _opinion(name: str, result: "ChainResult") -> Opinion:
    state = read_run(result.outdir)
    done = {id: record for id, record in state.stages.items() if record.succeeded}
    files: dict[str, Any] = {
        artifact: json.loads(read_text(result.outdir / plan.folder / artifact))
        for plan in state.run.stages
        if plan.id in done
        for artifact in done[plan.id].artifacts
        if artifact.endswith(".json")
    }
    findings = [finding for finding in result.findings if finding.found_by != "rules"]
    return Opinion(name, answers(files), findings if FALLACIES in done else None)
