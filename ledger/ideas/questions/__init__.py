"""One file for each family: the cues that mark its papers, its methods, and the comparisons that it can make."""

from ledger.ideas.questions import (
    ansatz,
    cutting,
    measurement,
    mitigation,
    optimizer,
    qaoa,
    qml,
    tensor_network,
    trainability,
    trotter,
)

QUESTIONS = {
    "ansatz": ansatz.QUESTIONS,
    "tensor-network": tensor_network.QUESTIONS,
    "optimizer": optimizer.QUESTIONS,
    "trainability": trainability.QUESTIONS,
    "qaoa": qaoa.QUESTIONS,
    "trotter": trotter.QUESTIONS,
    "mitigation": mitigation.QUESTIONS,
    "measurement": measurement.QUESTIONS,
    "cutting": cutting.QUESTIONS,
    "qml": qml.QUESTIONS,
}
