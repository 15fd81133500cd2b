"""/stream/* and /git/*, which run.sh serves with uvicorn behind the Lambda Web Adapter."""

from coldframe import garbage

with garbage.starting():
    from coldframe.app.aws import Deployment
    from coldframe.testing.builtin import builtin_models
    from coldframe.web.on_lambda import streamed

    server = streamed(Deployment(builtin_models()))
