"""Time rounds against what an engineer would write without Sayso."""

import argparse

from benchmarks import population
from benchmarks.measuring import print_table
from benchmarks.site import fresh_site
from benchmarks.speed import rounds, stores
from tests.journeys.stack import free_port


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--users", type=int, default=500, help="default: %(default)s")
    parser.add_argument(
        "--originals",
        type=int,
        default=population.ORIGINALS,
        help="users that are no copies; default: %(default)s",
    )
    parser.add_argument("--rounds", type=int, default=rounds.TIMES, help="of each kind; default: %(default)s")
    parser.add_argument("--turns", type=int, default=6, help="with 16 clients; default: %(default)s")
    parser.add_argument("--quick", action="store_true", help="only the rounds against the peer")
    options = parser.parse_args()

    with fresh_site() as site:
        population.make_originals(site, options.originals)
        population.give_memories_and_history(site, options.originals)
        users = population.grow_to(site, options.users)
        ((passages,),) = site.stack.sql("SELECT count(*) FROM materials_passage")
        print(f"{len(users):,} users and {passages:,} passages. Times are in milliseconds.\n")
        stores.fill_langgraph(site)
        offering = rounds.offering(site, users)
        population.settle(site)

        with stores.serving_peer(site, free_port()) as peer:
            columns = ["Round, p50", "Sayso", "Peer", "Times faster", "Embedding", "Times faster without it"]
            columns += ["Bytes written", "Bytes kept"]
            print_table(columns, rounds.against_peer(site, peer, users, options.rounds))
            each = ["p50", "p99", "Processor a round"]
            columns = ["16 clients", "Sayso: rounds a second", *each, "Peer: rounds a second", *each]
            print_table([*columns, "Times more"], rounds.under_load(site, peer, users, options.turns))
        print_table(["Offers", "Before", "After", "Times"], [offering])
        if options.quick:
            return

        site.join()
        from benchmarks.speed import searching  # it needs Django set up

        print_table(["Search step", "p50", "Of the five nearest vectors"], searching.compare(site, users))
        growth = [rounds.while_parsing(site, users), rounds.over_many_passages(site, users)]
        print_table(["Growth", "Before", "After", "Times"], growth)


main()
