"""W1's tools, for `coldframe serve --toolbox`. A board's own tools are declared beside them."""

from coldframe import Toolbox
from tests.bench import w1

sums = Toolbox("sums", instructions=w1.INSTRUCTIONS)
for function in w1.TOOLS:
    sums.tool(function)
