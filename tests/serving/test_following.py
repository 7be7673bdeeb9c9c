"""Promotions, rollbacks and faults of the registry, while requests go on."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from threading import Event

import pytest

from judou import JudouError
from judou.registry.history import roll_back
from judou.serving.sources import local_source, registered_source
from services import wait_until

TEXT, NAME = "我们明天上午去图书馆借几本小说。", "segmenter-fast"


@pytest.fixture
def metric(server):
    return partial(server.metric, model=NAME)


@pytest.fixture
def builtin_version(client):
    return client.get("/v2/models/segmenter").json()["versions"][0]


@pytest.fixture
def serves(server, store, builtin, fast, builtin_version):
    """Waits for a reply by a version. Every request meanwhile must get the answer of the version that it names."""
    answers, seen, done = {"1": builtin.cut(TEXT), "2": fast.cut(TEXT)}, [], Event()
    answers[builtin_version] = answers["1"]
    assert answers["1"] != answers["2"]

    def ask():
        with server.client() as client:
            while not done.wait(0.005):
                reply = client.post(f"/invocations?model={NAME}", json={"inputs": [TEXT]}).raise_for_status().json()
                assert reply["predictions"] == [answers[reply["model_version"]]]
                seen.append(reply["model_version"])

    def wait_for(number):
        seen.clear()
        wait_until(lambda: seen[-3:] == [str(number)] * 3 or any(each.done() for each in asking), 30)

    with ThreadPoolExecutor() as pool:
        asking = [pool.submit(ask) for _ in range(2)]
        try:
            yield wait_for
            store.promote(1)
            wait_for(1)
        finally:
            done.set()
    for each in asking:
        each.result()


def test_it_follows_promotions_and_rollbacks_and_a_numbered_version_stays(server, client, store, serves, metric):
    before = metric("judou_model_swaps_total")
    for number in (2, 1, 2):
        store.promote(number)
        serves(number)
    assert metric("judou_model_swaps_total") == before + 3
    assert metric("judou_model_info") == metric("judou_model_info", version="2") == 1
    assert "version 2 replaces version 1" in server.log.read_text()
    assert client.get("/v2/models/fixed").json()["versions"] == ["1"]


def test_only_a_rollback_of_the_first_update_brings_back_the_built_in_model(store, serves, metric, builtin_version):
    store.promote(2)
    serves(2)
    store.registry.delete_alias(NAME, "champion")
    wait_until(lambda: metric("judou_registry_up") == 0, 30)
    serves(2)
    store.promote(2)
    assert roll_back(store.registry, NAME, "") is None
    serves(builtin_version)


@pytest.mark.parametrize(("number", "cause"), [(3, "does not match its SHA-256"), (4, "for another task")])
def test_it_goes_on_past_a_version_that_it_cannot_serve(server, client, store, serves, metric, number, cause):
    before = metric("judou_model_load_failures_total")
    store.promote(number)
    wait_until(lambda: metric("judou_model_load_failures_total") >= before + 2 or time.sleep(0.1), 30)
    serves(1)
    assert metric("judou_model_stale") == 1 and client.get("/v2/health/ready").is_success
    said = f"version {number} cannot be loaded, so version 1 goes on serving"
    assert any(said in line and cause in line for line in server.log.read_text().splitlines())
    store.promote(2)
    serves(2)
    assert metric("judou_model_stale") == 0


def test_it_goes_on_while_the_registry_fails_and_then_follows_again(server, store, serves, metric):
    earlier = server.log.read_text()
    with closing(sqlite3.connect(store.database)) as database:
        database.execute("ALTER TABLE registered_models RENAME TO away")
        try:
            wait_until(lambda: metric("judou_registry_up") == 0, 30)
            serves(1)
        finally:
            database.execute("ALTER TABLE away RENAME TO registered_models")
    store.promote(2)
    serves(2)
    log = server.log.read_text().removeprefix(earlier)
    assert log.count("cannot be looked up, so version 1 goes on serving") == log.count("answers again") == 1
    assert metric("judou_registry_up") == 1


def test_or_builtin_serves_the_built_in_model_until_there_is_a_champion(store):
    find = partial(registered_source, store.registry, NAME, f"models:/{NAME}@champion")
    assert find(or_builtin=True).version == "1"
    find = partial(registered_source, store.registry, "punctuator-fast", "models:/punctuator-fast@champion")
    assert find(or_builtin=True).version == local_source("builtin:punctuator").version
    with pytest.raises(JudouError, match="With --or-builtin, builtin:punctuator is served"):
        find(or_builtin=False)
