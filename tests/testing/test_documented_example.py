import re
from pathlib import Path


def test_the_example_in_the_docs_runs(capsys):
    page = (Path(__file__).parents[2] / "docs/models.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example, {})
    assert "text Adding" in capsys.readouterr().out
