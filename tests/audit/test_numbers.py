import math
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import binomtest

from ledger.audit.detect import recompute
from ledger.audit.manuscript import Manuscript
from ledger.audit.quantities import quantities
from ledger.audit.recompute.rates import wilson
from ledger.audit.spelling import respell
from ledger.documents.plain import parse_text


def found(text):
    return recompute(Manuscript(parse_text(f"Title\n\n{text}")))


@pytest.mark.parametrize(
    ("text", "size", "error"),
    [
        ("1.2 × 10⁻³ hartree", 1.2e-3, None),
        (r"$-7.88 \pm 0.02$ Ha", -7.88, 0.02),
        ("−1.137(2) Eh", -1.137, 0.002),
        ("1,680 gates in STO-3G [4]", 1680, None),
        ("two hundred and fifty shots", 250, None),
        ("627.5 kcal mol⁻¹", 1.0, None),
        (r"$110\,\mu s$", 110e-6, None),
        ("2 hours", 7200, None),
    ],
)
def test_quantities(text, size, error):
    (quantity,) = quantities(respell(text))
    assert (quantity.size, quantity.error) == (pytest.approx(size, rel=1e-4), error and pytest.approx(error))


@given(st.integers(10, 99), st.integers(1, 9))
def test_every_spelling_of_an_energy_is_one_quantity(digits, power):
    m = digits / 10
    raised = str(power).translate(str.maketrans("123456789", "¹²³⁴⁵⁶⁷⁸⁹"))
    forms = (f"{m}e-{power} Ha", f"{m} × 10⁻{raised} hartree", rf"${m}\times10^{{-{power}}}\,E_h$")
    for form in (*forms, f"{m * 10 ** (3 - power):.8f} millihartrees"):
        assert [quantity.size for quantity in quantities(respell(form))] == [pytest.approx(m / 10**power)]


@pytest.mark.parametrize(
    "text",
    [
        "On three sets of circuits we reduce the CNOT count by 14.2%, 31.5% and 11.8%, respectively.",
        "It succeeds in 912 of 1,000 runs, so its success rate is about 90%.",
        "The best model reaches 100% accuracy with a 6 qubit, 2 layer circuit.",
    ],
)
def test_numbers_that_only_look_related(text):
    assert not found(text)


@pytest.mark.parametrize(("k", "n"), [(5, 5), (0, 7), (9, 10), (17, 30)])
def test_wilson_matches_scipy(k, n):
    assert wilson(k, n) == pytest.approx(tuple(binomtest(k, n).proportion_ci(method="wilson")), abs=1e-4)


@given(st.integers(100, 9000), st.integers(20, 9000))
def test_a_rounded_percentage_passes_and_a_wrong_one_does_not(before, after):
    assume(after < 0.95 * before)
    share = round(100 - 100 * after / before)
    sentence = f"The CNOT count falls from {before} to {after}, a reduction of {{}}%."
    assert not found(sentence.format(share))
    assert [finding.name for finding in found(sentence.format(share + 3))] == ["ratio-mismatch"]


def test_conversions():
    assert not found("The gap is 1.6 mHa (1 kcal/mol), or 0.043 eV.")
    (finding,) = found("The gap is 1.6 mHa (4.2 kcal/mol).")
    assert finding.explanation == "1.6 mHa is 1.004 kcal/mol, not 4.2 kcal/mol."


@pytest.mark.parametrize(
    ("system", "exact"),
    [
        ("an open Ising chain of 6 spins, H = -sum_i Z_i Z_{i+1} - sum_i X_i", 1 - 1 / math.sin(math.pi / 26)),
        ("a ring of four spin-1/2 sites, H = Σ_i S_i · S_{i+1}, with spin operators S", -2),
        ("the two-site Hubbard model at half filling with t = 2 and U = 6", 3 - 5),
        ("H = 3 Z0 Z1 + 4 X0 on two qubits", -5),
    ],
)
def test_energies_against_closed_forms(system, exact):
    text = f"We study {system}. The variational energy converges to E = "
    assert not found(f"{text}{exact:.4f}.")
    (finding,) = found(f"{text}{exact - 0.01:.4f}.")
    assert float(re.search(r"is (-\d+\.\d+)", finding.explanation)[1]) == pytest.approx(exact, abs=1e-6)


def test_an_unstated_boundary_is_read_in_the_authors_favour():
    text = "We study 6 spins, H = -sum_i Z_i Z_{i+1} - sum_i X_i. The variational energy is "
    assert not found(text + "-7.70.")
    assert found(text + "-7.75.")
