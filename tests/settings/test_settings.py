import re
from pathlib import Path

import pytest

from judou import JudouError
from judou.settings.resolving import meanings, resolve_settings


@pytest.mark.parametrize(("profile", "nll_weight"), [("quick", 1), ("cpu", 1), ("paper", 0)])
def test_every_profile_has_the_papers_loss_and_no_noise_and_the_small_ones_add_nll(profile, nll_weight):
    settings = resolve_settings({"profile": profile})
    mrt = settings.mrt
    assert (mrt.candidates, mrt.alpha, mrt.lambda_, settings.predictor.mask_count) == (10, 0.5, 0.1, 2)
    assert mrt.nll_weight == nll_weight
    assert settings.noise.rate == 0


def test_a_stored_key_that_is_gone_is_dropped_and_a_value_that_it_never_took_is_refused():
    assert resolve_settings({"mrt": {"search": "sample", "alpha": 2}}) == resolve_settings({"mrt.alpha": 2})
    with pytest.raises(JudouError, match=r"Unknown setting 'mrt\.search'"):
        resolve_settings({"mrt.search": "nbest"})


@pytest.mark.parametrize("name", ["08", "no", "8"])
def test_a_name_that_looks_like_another_type_stays_as_typed(name):
    assert resolve_settings({}, None, [f"default_criterion={name}"]).default_criterion == name


def test_later_sources_win():
    stored = {"profile": "quick", "seed": 1, "mrt": {"lambda": 0.3, "alpha": 0.7}}
    settings = resolve_settings(stored, "paper", ["mrt.lambda=1e-2", "segmenter.layers=4"])
    assert (settings.seed, settings.mrt.alpha, settings.mrt.lambda_) == (1, 0.7, 0.01)
    assert (settings.segmenter.layers, settings.punctuator.epochs) == (4, 15)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("mrt.lamda=1", "Did you mean 'mrt.lambda'"),
        ("noise.rate=2", "noise.rate cannot be 2"),
        ("noise.rate=.nan", "noise.rate cannot be nan"),
        ("punctuator.head=gru", "bilstm-crf"),
        ("profile=fast", "quick, cpu, paper"),
        ("seed", "key=value"),
        ("cluster.tracking_uri=https://me:hush@mlflow", "'https://…@mlflow'.*keep the password in a secret"),
        ("cluster.tracking_uri=sqlite:///mlflow.db", "cluster.tracking_uri cannot be"),
    ],
)
def test_a_mistake_is_named(assignment, message):
    with pytest.raises(JudouError, match=message):
        resolve_settings({}, None, [assignment])


def test_the_file_may_have_a_bom_and_crlf_and_keeps_its_comments(workspace):
    workspace.settings_file.write_bytes("\ufeff# 我们的\r\nseed: 5\r\n\r\nnoise:\r\n  rate: 0.1\r\n".encode())
    workspace.store_setting("profile", "cpu")
    settings = workspace.settings()
    assert (settings.seed, settings.noise.rate, settings.profile) == (5, 0.1, "cpu")
    assert "# 我们的" in workspace.settings_file.read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("format_version: 2", "Upgrade judou"),
        ("seed: 1\nseed: 2", 'duplicate key "seed"'),
        ("a: [", "not valid YAML"),
        ("- a", "key: value"),
    ],
)
def test_an_unreadable_file_is_refused(workspace, content, message):
    workspace.settings_file.write_text(content)
    with pytest.raises(JudouError, match=message):
        workspace.settings()


def test_the_printed_settings_can_be_stored(workspace, cli):
    workspace.settings_file.write_text(cli("settings", "--profile", "paper", "--set", "seed=3").out, "utf-8")
    assert workspace.settings() == resolve_settings({"default_criterion": "starter"}, "paper", ["seed=3"])


def test_the_manual_names_every_setting():
    named = re.findall(
        r"[\w]+", " ".join(re.findall(r"`.*?`", (Path(__file__).parents[2] / "docs/settings.md").read_text()))
    )
    assert {key.rpartition(".")[2] for key, _ in meanings()} <= set(named)


def test_an_encoders_folder_is_found_from_where_it_was_typed(workspace, monkeypatch):
    monkeypatch.chdir(workspace.data)
    settings = workspace.settings(assignments=["segmenter.encoder=segment", "predictor.encoder=owner/name"])
    assert (settings.segmenter.encoder, settings.predictor.encoder) == (str(workspace.data / "segment"), "owner/name")
