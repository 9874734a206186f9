"""Gathering what a draft is written from: the run's results, the ledger's experiments and the papers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ledger import __version__
from ledger.documents.sentences import split_sentences
from ledger.experiments.discovery.hamiltonians import known
from ledger.experiments.discovery.report import METHOD
from ledger.experiments.family import family
from ledger.experiments.read import Experiment, read_experiment, resolve_id
from ledger.experiments.specs import describe
from ledger.literature.bibtex import citation_keys
from ledger.literature.sources.entries import Announced, facts
from ledger.literature.sources.files import read_file
from ledger.pipelines.chain.discovery import NOVELTY_ID, VERDICTS
from ledger.pipelines.chain.names import DRAFT, LOG_FILE, REFINE
from ledger.pipelines.chain.options import Chain
from ledger.pipelines.chain.refinement import Log, archive_file, home
from ledger.pipelines.chain.stages import load
from ledger.pipelines.chain.survey import retrieved, topic_of
from ledger.pipelines.stage import Context
from ledger.records.archive import Archive
from ledger.records.errors import InputError
from ledger.records.experiment import METRICS_FILE, VERDICT_FILE
from ledger.scaffold.files import STARTER_LIBRARY
from ledger.store.index import Filters, open_index
from ledger.store.read import read_card
from ledger.writing.material import Material, Tested
from ledger.writing.report import METHOD_PAPERS
from ledger.writing.scripts import library_name
from ledger.writing.trace import CONTEXT, CONTEXT_FILE, Records, read_json

_SYSTEMS = {"TFIM": "transverse-field Ising chain", "HEISENBERG": "Heisenberg chain"}
_MOST_EXPERIMENTS = 8


def chosen_experiments(chain: Chain) -> list[Experiment]:
    """Those of `--experiment` or, for `ledger draft` with no archive, the judged ones that match the topic."""
    options, root = chain.options, chain.root
    if options.experiments and not root:
        raise InputError("--experiment names an experiment of a ledger, and there is none here. Name one with -C DIR.")
    if not root or (not options.experiments and (options.hamiltonian or options.pareto_archive)):
        return []
    if not options.experiments:
        with open_index(root) as index:
            hits = index.search(topic_of(chain), _MOST_EXPERIMENTS, Filters(kinds=("experiment",)))
        return [experiment for hit in hits if (experiment := read_experiment(root, hit.id)).verdict]
    chosen = [read_experiment(root, id) for id in dict.fromkeys(resolve_id(root, id) for id in options.experiments)]
    if waiting := [experiment.id for experiment in chosen if not experiment.verdict]:
        raise InputError(f"{waiting[0]} has no verdict yet. Run `ledger experiment run {waiting[0]}` first.")
    return chosen


def _words(settings: Mapping[str, Any]) -> str:
    words = re.sub(
        r"\b(?:mps|tfim|adapt|uccsd|qaoa|mera|zne|pec|cdr|spsa)\b", lambda m: m[0].upper(), describe(settings)
    )
    return re.sub(r"\b(h|g|u|delta|j2) (?=[-\d])", r"\1=", words).replace("chain:", "chain of ")


def _tested(experiment: Experiment) -> Tested:
    spec, kind = experiment.spec, family(experiment.spec.family)
    shown = [*spec.varies, "ansatz", "method", "model", "layers"]
    arms = [_words({k: v for k, v in (arm or {}).items() if k in shown}) for arm in (spec.candidate, spec.baseline)]
    return Tested(
        id=experiment.id,
        problem=_words({key: value for key, value in spec.problem.items() if value and key != "target"}),
        candidate=arms[0],
        baseline=arms[1],
        metric=kind.metric(str(spec.metric)).label,
        predict=spec.predict,
        method=" ".join(
            sentence.text for sentence in split_sentences(kind.method) if not re.search("plot|`", sentence.text)
        ),
        limits=kind.limits[:1].lower() + kind.limits[1:],
    )


def gather(chain: Chain, context: Context, chosen: Sequence[Experiment]) -> Records:
    """Everything that the run and the ledger hold on the topic."""
    refined = load(context.artifact(REFINE, LOG_FILE), Log) or Log()
    experiments = {e.id: (e, chain.root or Path()) for e in chosen}
    experiments |= {r.id: (read_experiment(folder := home(chain, context), r.id), folder) for r in refined.rounds}
    named = {"archive": archive_file(context), "novelty": context.artifact(NOVELTY_ID, VERDICTS)}
    files = {name: file for name, file in named.items() if file}
    for id, (experiment, base) in experiments.items():
        files |= {id: base / experiment.folder / VERDICT_FILE, f"{id}.result": base / experiment.folder / METRICS_FILE}
    archive = load(files.get("archive"), Archive)
    methods = [*METHOD_PAPERS.values()] if archive else []
    cited = [*methods, *(id for experiment in chosen for id in experiment.spec.papers)]
    cards = [facts(card) for id in cited if chain.root and (card := read_card(chain.root, id))]
    related = [paper for paper in [*cards, *retrieved(context)] if paper.id not in methods]
    bundled = [e.paper for e in read_file(STARTER_LIBRARY) if isinstance(e, Announced) and e.paper.id in methods]
    papers = {paper.id: paper for paper in [*bundled, *cards, *related]}
    keys, system = citation_keys(papers.values()), known(archive.hamiltonian_id) if archive else None
    topic = topic_of(chain).strip().rstrip(".")
    material = Material(
        topic=topic[:1].upper() + topic[1:],
        version=__version__,
        system=_system(archive.hamiltonian_id) if archive else "",
        description=system.description if system else "",
        unit=system.unit if system else "",
        method=METHOD if archive and archive.evaluations else "The archive does not say how its circuits were found.",
        library=chain.options.quantum_lib and library_name(chain.options.quantum_lib),
        papers={keys[id]: paper for id, paper in papers.items()},
        related=[keys[id] for id in dict.fromkeys(p.id for p in related)],
        experiments={id: _tested(experiment) for id, (experiment, _) in experiments.items()},
        verdicts=Counter(str(experiment.verdict_name) for experiment, _ in experiments.values()),
        weighings=refined.sentences(),
    )
    values = {name: read_json(file) for name, file in files.items()}
    return _with(Records(values, files), material, context.folder / DRAFT.replace("-", "_"))


def _with(records: Records, material: Material, folder: Path) -> Records:
    values = {**records.values, CONTEXT: material.model_dump(mode="json")}
    return Records(values, {**records.files, CONTEXT: folder / CONTEXT_FILE})


def amended(records: Records, **fields: Any) -> Records:
    """The records with these fields of the material changed."""
    return _with(records, Material.model_validate(records.values[CONTEXT] | fields), records.files[CONTEXT].parent)


def _system(id: str) -> str:
    if (match := re.fullmatch(r"(\w+)_(\d+)q", id)) and match[1] in _SYSTEMS:
        return f"the {match[2]}-qubit {_SYSTEMS[match[1]]}"
    return f"the molecule {id.partition('_')[0]}" if known(id) else id or "the archive's Hamiltonian"
