"""The least that makes a peer a Lambda function like ours: one FastAPI route, and a DynamoDB client left unused."""

import os
from importlib import import_module

import boto3
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

peer = import_module(f"tests.bench.peers.{os.environ['PEER']}")
dynamodb = boto3.client("dynamodb")
server = FastAPI()


@server.post("/turn")
async def turn():
    return StreamingResponse(peer.turn([]))
