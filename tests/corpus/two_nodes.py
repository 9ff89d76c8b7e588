"""Runs `kanwu corpus` on a real cluster of two nodes, and kills an actor and then a node."""

import sys

import psutil
from ray.cluster_utils import Cluster

from kanwu import cli
from kanwu.corpus import batches
from kanwu.corpus.journal import Journal

cluster = Cluster(initialize_head=True, head_node_args={"include_dashboard": False})
second = cluster.add_node()
raylet = psutil.Process(second.all_processes["raylet"][0].process.pid)
keep, killed = Journal.keep, []


def working_actors():
    """On the second node, with their model loaded."""
    children = (child for child in raylet.children() if child.status() != psutil.STATUS_ZOMBIE)
    return [
        child for child in children if any("onnxruntime" in m.path for m in child.memory_maps())
    ]


def keep_and_kill(journal, answer):
    keep(journal, answer)
    if killed == ["actor"]:
        second.kill_all_processes(check_alive=False, allow_graceful=False, wait=True)
        cluster.worker_nodes.remove(second)
        killed.append("node")
    elif not killed and (actors := working_actors()):
        actors[0].kill()
        killed.append("actor")
    print(len(killed), end="", file=sys.stderr)


batches.CHARACTERS, Journal.keep = 200, keep_and_kill
family = psutil.Process().children(recursive=True)
sockets = [each for child in family for each in child.net_connections()]
print(*{each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN})
sys.exit(cli.run(["corpus", *sys.argv[1:], "--ray", cluster.address]))
