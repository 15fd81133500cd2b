"""CloudFormation, as a function sees it while its own stack is being deployed."""

from tests.support.loopback import Answer, Loopback


class Deploying(Loopback):
    """Reports each of `statuses` in turn, and the last from then on."""

    statuses = ("UPDATE_IN_PROGRESS",)

    @property
    def variables(self):
        return {"AWS_ENDPOINT_URL_CLOUDFORMATION": self.url, "COLDFRAME_CLOUDFORMATION_STACK": "coldframe"}

    def answer(self, asked):
        assert b"Action=DescribeStacks" in asked.body
        status, self.statuses = self.statuses[0], self.statuses[1:] or self.statuses
        stacks = f"<Stacks><member><StackStatus>{status}</StackStatus></member></Stacks>"
        return Answer(f"<R><DescribeStacksResult>{stacks}</DescribeStacksResult></R>".encode())
