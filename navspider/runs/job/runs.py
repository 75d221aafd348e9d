"""Decides whether a command starts a run, resumes one, or joins a fleet that is working on one."""

import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from hashlib import blake2b

from navspider.errors import UserError
from navspider.options.options import Options
from navspider.store.data import Run, timestamp
from navspider.store.interface import Session, Store

logger = logging.getLogger(__name__)

# Tonight's crawl should not be the stale remainder of last night's.
RESUMABLE_HOURS = 12


@dataclass(frozen=True)
class ChosenRun:
    run: Run
    resumed: bool = False  # and nobody else is working on it
    is_new: bool = False


def choose_run(store: Store, session: Session, options: Options) -> ChosenRun:
    job, now = options.job, timestamp()
    sites = blake2b(" ".join(sorted(seed.key for seed in options.seeds)).encode(), digest_size=8).hexdigest()
    last = next(reversed(store.runs(job)), None)
    new = Run(last.number + 1 if last else 1, options.target, options.scope, sites, now, now)
    if last and (last.target, last.scope) != (new.target, new.scope):
        raise UserError(
            f"The job {job} has target={last.target} and scope={last.scope}; give this crawl another job name."
        )
    if last is None or last.ended_at:
        return ChosenRun(new, is_new=True)
    if session.colleagues(last.number):
        if last.sites != sites:
            raise UserError(f"Other workers are running the job {job} on other sites; give all of them the same start.")
        logger.warning("Joining the other workers on run %d of the job %s.", last.number, job)
        return ChosenRun(replace(last, active_at=now))
    is_stale = datetime.now(UTC) - datetime.fromisoformat(last.active_at) > timedelta(hours=RESUMABLE_HOURS)
    if options.resume == "no":
        return ChosenRun(new, is_new=True)
    if options.resume == "auto" and is_stale:
        message = "Run %d of the job %s was interrupted over %d hours ago: starting a new run (resume=yes would not)."
        logger.warning(message, last.number, job, RESUMABLE_HOURS)
        return ChosenRun(new, is_new=True)
    logger.warning("Resuming run %d of the job %s (resume=no would start a new run).", last.number, job)
    return ChosenRun(replace(last, sites=sites, active_at=now), resumed=True)
