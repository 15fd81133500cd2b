from coldframe.storage.aws_clients import starting_session


def test_services_are_also_looked_for_where_the_sdks_own_variable_says(tmp_path, monkeypatch):
    (tmp_path / "shed/2020-01-01").mkdir(parents=True)
    (tmp_path / "shed/2020-01-01/service-2.json").write_text("{}")
    monkeypatch.setenv("AWS_DATA_PATH", str(tmp_path))
    uncached = starting_session.__wrapped__

    assert {"shed", "dynamodb"} <= set(uncached().get_available_services())
