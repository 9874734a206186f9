"""What a well-behaved model would answer in the pipelines that write, and a draft of someone's own."""

import json
import re

import pytest

from ledger.writing.typeset import is_installed
from tests.audit.panel_script import ART, SOURCED, fallacy, review, script

needs_tex = pytest.mark.skipif(not is_installed("revtex4-2.cls"), reason="needs TeX Live with texlive-publishers")

QUOTE = "The results are for this one instance, in noiseless simulation"
ADDED = "We have not simulated noise, and claim nothing about devices."
COMMENTS = "1. Noise is not discussed at all in this work.\n2. Please cite the prior work on pruning.\n"
OWN = rf"""\documentclass{{article}}
\title{{A pruned ansatz}}
\author{{Ada Example \and Ben Sample}}
\begin{{document}}
\maketitle
\begin{{abstract}}
We prune an ansatz for H2O in STO-3G. {QUOTE}.
\end{{abstract}}
\section{{Introduction}}
Devices had 53 qubits~\cite{{old}}.
\section{{Methods}}
We train $Z_{{i+1}}$ rotations.
\section{{Results}}
The circuit has 40 gates % 7 in the first version
and an error of $1.5\times10^{{-3}}$, or 1.48 mHa.
\begin{{thebibliography}}{{9}}
\bibitem{{old}} A. Example, Pruning, arXiv:{ART["id"]}.
\end{{thebibliography}}
\end{{document}}
"""
REVTEX = r"""\documentclass[%
 reprint, % two columns
 aps]{revtex4-2}
\usepackage{amsmath,graphicx,url}
\newcommand{\gain}{40\%}
\begin{document}
\preprint{DRAFT}
\title{A pruned ansatz}
\author{Ada Example}
\email{ada_e@example.org}
\author{Ben Sample}
\thanks{On leave.}
\affiliation{North Institute}
\author{Cy Model}
\affiliation{South Institute}
\date{\today}
%\begin{abstract}An older abstract.\end{abstract}
\begin{abstract}
Our ans\"atze save \gain{} of the gates. % really?
They need $1.5\times10^{-3}$\,s.
\end{abstract}
\keywords{circuits}
\maketitle
\section{Methods}
We follow Ref.~\onlinecite{old} and \url{https://example.org/a%20b}, with \emph{six} $R_y$ gates.
\iffalse
A note for ourselves.
\fi
\section{Results}
\begin{widetext}\begin{equation} E = \frac{1}{2}\sqrt{3} \label{eq:e} \end{equation}\end{widetext}
\begin{table}\begin{ruledtabular}\begin{tabular}{lr} Ours & 1,200 \\ \colrule Theirs & 2e3 \end{tabular}
\end{ruledtabular}\end{table}
The error is 1.48 mHa, by Eq.~\eqref{eq:e}.
\begin{acknowledgments}
We thank our hosts.
\end{acknowledgments}
\bibliography{refs}
\end{document}
Another note for ourselves.
"""


def prose(asked):
    request = json.loads(asked.text)
    cnots = re.search(r"has (\[\[\d+\]\]) CNOT", " ".join(request["report"]["Results"]))[1]
    return {
        "introduction": [rf"Pruning is known {request['papers'][-1]['cite']}. It is 100% \input{{/etc/hostname}}."],
        "discussion": [f"Only {cnots} CNOTs & no more are needed. That is 37 fewer. It is twice as good."],
    }


def revision(asked):
    last = json.loads(asked.text)["draft"][1]["passage"]
    edits = [{"passage": last, "action": "add-after", "text": text} for text in (ADDED, "The error is 0.001.")]
    return {"replies": [{"n": n, "response": "We agree.", "edits": [edits[n - 1]]} for n in (1, 2)]}


def replies():
    read, statement = {"main_claim": QUOTE}, SOURCED | {"statement": "Pruning works."}
    survey = {"themes": [{"heading": "Pruning", "statements": [statement, SOURCED | {"statement": "By 9 gates."}]}]}
    scores = "soundness presentation contribution originality clarity significance reproducibility overall confidence"
    answer = {"author_claim": "Done.", "contradicted": False, "grade": "SATISFIED"}
    point = {"name": "reported-failures", "quote": QUOTE, "reason": "It says so.", "status": "PASS"}
    questions = [{"question": f"Does {name} matter?", "test": "Vary it."} for name in ("depth", "size", "noise")]
    return script() | {
        "Rigour": {"summary": "Brief.", "points": [point], "improvements": ["Add seeds."], "rigour": 5},
        "Review": review(8, QUOTE) | read,
        "Objection": review(1, QUOTE, recommendation="reject") | read,
        "Fallacies": read | {"fallacies": [fallacy(QUOTE, "hasty-generalization")]},
        "Survey": survey | {"gaps": []},
        "FullSurvey": survey | {"gaps": [], "baselines": []},
        "ProblemTree": {"questions": questions, "novelty": 3, "specificity": 7, "feasibility": 9, "suggestion": "No."},
        "Queries": {"queries": ["pruning variational ansatz"]},
        "Shortlist": {"ids": [ART["id"], "9999.99999"]},
        "Proposals": {"candidates": [{"gates": [{"gate": "ry", "qubits": [0], "param": 0}]}]},
        "TradeOffs": {"comments": []},
        "Amplitudes": {"top_k_indices": [0, 3], "rationale": "Aligned spins."},
        "Outline": {"points": [{"section": "Results", "point": "Stress the trade-off."}]},
        "Prose": prose,
        "Relevances": {"references": [{"key": "old", "relevance": 0.2}]},
        "PdfReview": {"summary": "Small.", "strengths": [], "weaknesses": []} | dict.fromkeys(scores.split(), 6),
        "Gate": {"reason": "Sound.", "required_actions": [], "score": 8},
        "Revision": revision,
        "Roadmap": {"advice": [{"n": 1, "steps": "Add a noisy run."}]},
        "Abstract": {"abstract": "We prune a circuit. " * 60},
        "Answers": {"answers": [answer | {"n": 1, "evidence": ADDED}, answer | {"n": 2, "evidence": "Never written."}]},
    }
