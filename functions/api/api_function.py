"""/api/*, behind a buffered function URL."""

from coldframe import garbage

with garbage.starting():
    from coldframe.app.aws import Deployment
    from coldframe.testing.builtin import builtin_models
    from coldframe.web.on_lambda import buffered

    handler = buffered(Deployment(builtin_models()))
