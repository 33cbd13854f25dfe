"""One search, shared by a server and a worker, under kill -9 of either and of PostgreSQL."""

import random
import time
from collections import Counter

from disturbance import SLOWLY, begin_job, kill, kill_database, start_worker

# A commit takes a millisecond or two, and few kills would fall inside one. This stretches each, after its
# rows are written.
SLOW_COMMITS = """
    create function public.linger() returns trigger language plpgsql
        as 'begin perform pg_sleep(0.03); return null; end';
    create trigger linger after update of shards_done on zeroword_data.searches
        execute function public.linger()
"""


def start_server(zeroword, spec):
    server, address = zeroword.serve()
    zeroword.run("search", *spec, *SLOWLY, "--detach", "--server", address)
    return server


def start_connected_worker(zeroword, url):
    """A worker soon gives up on a database that it has never reached, so this waits for its first line."""
    worker = start_worker(zeroword, url)
    worker.stderr.readline()
    return worker


def search_under_kills(zeroword, spec, kills, seed):
    """Finishes job 1 after that many kills. Gives their count by victim, and the share done among them."""
    chance = random.Random(seed)
    victims = [("worker", "server", "database")[i % 3] for i in range(kills)]
    chance.shuffle(victims)
    sql = begin_job(zeroword, spec)
    sql(SLOW_COMMITS)
    starters = {
        "worker": lambda: start_connected_worker(zeroword, sql.url),
        "server": lambda: start_server(zeroword, spec),
    }
    done = sql.shards_done()
    running = {name: start() for name, start in starters.items()}

    for number, victim in enumerate(victims, 1):
        done = sql.await_commit(beyond=done)
        # A process commits most often just after its start, while its ranges are short.
        time.sleep(chance.uniform(0, 0.1))
        if victim == "database":
            kill_database(zeroword)
            # The server starts it again too, at its next heartbeat, and the two may race.
            zeroword.run("db", "url")
        else:
            kill(running[victim])
        seen, done = done, sql.shards_done()
        assert done >= seen, f"kill {number}, of the {victim}, lost a commit"
        assert sql("select finished_at is null from jobs") == ["t"], f"the search ended before kill {number}"
        if victim != "database":
            running[victim] = starters[victim]()

    share = float(sql("select candidates_done::float / candidates from jobs")[0])
    assert sql("select error from zeroword_data.searches") == [""]
    for process in running.values():
        kill(process)
    sql("drop function public.linger cascade")
    zeroword.run("jobs", "resume", 1)
    return Counter(victims), share
