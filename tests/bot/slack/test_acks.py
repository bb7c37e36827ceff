import threading
from concurrent.futures import ThreadPoolExecutor, wait

from bot.slack import acks


def test_a_job_waits_for_a_listener_but_a_listener_does_not(clock):
    clock.hurry(1 / 600)  # so that the listener's second outlasts the test
    right = acks.RightOfWay()
    with ThreadPoolExecutor() as pool:
        with right.taken():
            right.give()
            job = pool.submit(right.give)
            assert not wait([job], 0.2).done
        job.result(30)


def test_a_listener_that_is_stuck_holds_no_job_up_for_long(clock):
    clock.hurry(20)
    right = acks.RightOfWay()
    job = threading.Thread(target=right.give)
    with right.taken():
        job.start()
        job.join(30)
        assert not job.is_alive()
