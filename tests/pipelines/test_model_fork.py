import pytest

from ledger.pipelines.chain.options import Options
from ledger.pipelines.model_fork import cross_model
from tests.llm.scripted import ScriptedModel


@pytest.mark.parametrize(("sweep", "llms"), [("0.7", "claude,codex"), (None, None)])
def test_a_branch_keeps_both_models_only_for_a_prediction(tmp_path, monkeypatch, sweep, llms):
    def run(branch, root):
        raise InterruptedError(branch.llm, branch.llms)

    monkeypatch.chdir(tmp_path)
    with ScriptedModel() as server, pytest.raises(InterruptedError) as first_branch:
        environ = server.programs(tmp_path / "bin")
        options = Options("full", with_cross_model=True, llms="claude,codex", geometry_sweep=sweep, environ=environ)
        cross_model(options, None, tmp_path, run)
    assert first_branch.value.args == ("claude", llms)
