//! Runs a race: a warm-up that finds what each entrant can cover, then interleaved timed rounds.

use std::time::{Duration, Instant};

use super::Rules;
use super::entrant::{Entrant, Failure, Lap, Pass};
use super::heat::{Heat, Scale, Standing, Timing};
use gridmill::Result;

/// A sample repeats a short run for this long, and takes the mean. Less is mostly noise; more
/// draws out a sweep.
const SAMPLE: Duration = Duration::from_millis(10);
/// An entrant that is cut off gets a part that takes at least this share of its budget, if one fits.
const PART_SHARE: f64 = 0.25;

/// One heat for each of `sizes`, which rise. In a sweep over several, an entrant that fails or is
/// cut off drops out. In a single heat, one that is cut off gets a smaller part.
pub(super) fn race(
    entrants: &[Entrant<'_>],
    scale: Scale,
    sizes: &[usize],
    rules: &Rules,
) -> Result<Vec<Heat>> {
    let progress = &rules.runner.progress_handle();
    progress.begin("rounds", Some((sizes.len() * (1 + rules.repeats)) as u128));
    let (mut running, mut heats) = (entrants.iter().collect::<Vec<_>>(), Vec::new());
    for &size in sizes {
        let mut standings = Vec::new();
        for entrant in &running {
            standings.push(warm_up(entrant, size, (sizes.len() == 1).then_some(scale))?);
        }
        set_common_part(&mut standings, size);
        progress.advance(1);
        for round in 0..rules.repeats {
            // Each round starts with another entrant, so that none always gets the cold start.
            for turn in (0..running.len()).map(|turn| (turn + round) % running.len()) {
                time(running[turn], &mut standings[turn])?;
            }
            progress.advance(1);
        }
        let mut finished = standings.iter().map(|standing| standing.failure.is_none());
        running.retain(|_| finished.next() == Some(true));
        heats.push(Heat { scale, size, standings });
        if running.is_empty() {
            break;
        }
    }
    Ok(heats)
}

/// Times each entrant of `heat` that has figures on a trifle of work, if there is one.
pub(super) fn time_start_up(entrants: &[Entrant<'_>], heat: &mut Heat) -> Result<()> {
    let Some(size) = heat.scale.trifle_below(heat.size) else { return Ok(()) };
    for standing in heat.standings.iter_mut().filter(|standing| standing.own.is_some()) {
        let Some(entrant) =
            entrants.iter().find(|entrant| entrant.label.name == standing.label.name)
        else {
            continue;
        };
        let mut least = Timing { size, ..Timing::default() };
        sample(entrant, &mut least)?;
        standing.start_up = least.samples.pop();
    }
    Ok(())
}

/// Tries the whole work, and if that is cut off, ever larger `parts` of it.
fn warm_up(entrant: &Entrant<'_>, whole: usize, parts: Option<Scale>) -> Result<Standing> {
    let timing = |size| Some(Timing { size, ..Timing::default() });
    let failure = (entrant.run)(whole, Pass::WarmUp)?.err().map(|failure| (failure, whole));
    let mut standing = Standing {
        label: entrant.label.clone(),
        budget: entrant.budget,
        own: timing(whole).filter(|_| failure.is_none()),
        common: None,
        start_up: None,
        failure,
    };
    let (Some((Failure::CutOff(_), _)), Some(scale)) = (&standing.failure, parts) else {
        return Ok(standing);
    };
    let sizes = std::iter::successors(Some(scale.smallest()), |&size| Some(scale.after(size)));
    let mut start_up = None;
    for size in sizes.take_while(|&size| size < whole) {
        match (entrant.run)(size, Pass::WarmUp)? {
            Ok(Lap { seconds, .. }) => {
                standing.own = timing(size);
                // A program that is slow to start would otherwise be judged by that alone.
                let work = seconds - *start_up.get_or_insert(seconds);
                if work >= PART_SHARE * entrant.budget.as_secs_f64() {
                    break;
                }
            }
            Err(Failure::CutOff(_)) if standing.own.is_some() => break,
            Err(failure) => {
                (standing.failure, standing.own) = (Some((failure, size)), None);
                break;
            }
        }
    }
    Ok(standing)
}

/// Ratios need the same work, so all are also timed on the least part that any one covered.
fn set_common_part(standings: &mut [Standing], whole: usize) {
    let least = standings.iter().filter_map(|standing| Some(standing.own.as_ref()?.size)).min();
    if let Some(size) = least.filter(|&size| size < whole) {
        for standing in standings.iter_mut().filter(|standing| standing.own.is_some()) {
            standing.common = Some(Timing { size, ..Timing::default() });
        }
    }
}

/// Adds one round's samples. An entrant that fails now loses all its figures.
fn time(entrant: &Entrant<'_>, standing: &mut Standing) -> Result<()> {
    let Some(own) = &mut standing.own else { return Ok(()) };
    let mut failure = sample(entrant, own)?;
    match &mut standing.common {
        Some(common) if common.size == own.size => common.clone_from(own),
        Some(common) if failure.is_none() => failure = sample(entrant, common)?,
        _ => {}
    }
    if failure.is_some() {
        (standing.failure, standing.own, standing.common) = (failure, None, None);
    }
    Ok(())
}

fn sample(entrant: &Entrant<'_>, timing: &mut Timing) -> Result<Option<(Failure, usize)>> {
    let (started, mut seconds, mut runs) = (Instant::now(), 0.0, 0);
    while runs == 0 || started.elapsed() < SAMPLE {
        match (entrant.run)(timing.size, Pass::Timed)? {
            Ok(lap) => (timing.lap, seconds, runs) = (lap, seconds + lap.seconds, runs + 1),
            Err(failure) => return Ok(Some((failure, timing.size))),
        }
    }
    timing.samples.push(seconds / f64::from(runs));
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::compare::entrant::{Label, Limit, Run};
    use gridmill::Runner;

    fn rules() -> Rules {
        let (isas, thread_counts, peers, budget) = Default::default();
        Rules { runner: Runner::new(), isas, thread_counts, peers, budget, repeats: 3 }
    }

    fn entrant<'a>(run: impl Fn(usize, Pass) -> Run + 'a) -> Entrant<'a> {
        let run = Box::new(move |size, pass| Ok(run(size, pass)));
        Entrant { label: Label::default(), budget: Duration::from_secs(1), run }
    }

    /// An entrant whose clock shows what `cost` says.
    fn costing(cost: fn(f64) -> f64) -> Entrant<'static> {
        entrant(move |size, _| match cost(size as f64) {
            seconds if seconds > 1.0 => Err(Failure::CutOff(Limit::Time)),
            seconds => Ok(Lap { seconds, items: size as u128, ..Lap::default() }),
        })
    }

    #[test]
    fn ratios_compare_the_same_work_when_later_puzzles_are_harder() {
        let entrants =
            [costing(|n| n * n * 1e-7), costing(|n| n * n * 5e-7), costing(|n| n * n * 1e-4)];
        let heat = race(&entrants, Scale::Puzzles, &[1000], &rules()).unwrap().remove(0);
        let ratios = |of: fn(&Heat, &Standing) -> Option<f64>| -> Vec<_> {
            heat.standings.iter().map(|standing| of(&heat, standing).map(f64::round)).collect()
        };
        assert_eq!(heat.common_size(), Some(64));
        assert_eq!(ratios(Heat::relative), [Some(5.0), Some(1.0), None]);
        assert_eq!(ratios(Heat::relative_on_common), [Some(1000.0), Some(200.0), Some(1.0)]);
    }

    #[test]
    fn an_entrant_that_turns_wrong_after_the_warm_up_is_not_ranked() {
        let fickle = entrant(|_, pass| match pass {
            Pass::WarmUp => Ok(Lap::default()),
            Pass::Timed => Err(Failure::Wrong("a digit".to_owned())),
        });
        let entrants = [fickle, costing(|_| 0.5)];
        let heat = race(&entrants, Scale::Puzzles, &[9], &rules()).unwrap().remove(0);
        let ranks: Vec<_> = heat.ranked().iter().map(|s| (s.status(), heat.relative(s))).collect();
        assert_eq!(ranks, [("finished", Some(1.0)), ("wrong", None)]);
    }

    #[test]
    fn rounds_are_interleaved_and_follow_the_warm_up() {
        let log = RefCell::new(String::new());
        let entrants = ['a', 'b', 'c'].map(|name| {
            let log = &log;
            entrant(move |_, pass| {
                std::thread::sleep(SAMPLE);
                let timed = pass == Pass::Timed;
                log.borrow_mut().push(if timed { name.to_ascii_uppercase() } else { name });
                Ok(Lap::default())
            })
        });
        race(&entrants, Scale::Puzzles, &[1], &rules()).unwrap();
        assert_eq!(*log.borrow(), "abcABCBCACAB");
    }

    #[test]
    fn a_sweep_drops_whoever_is_cut_off() {
        let entrants = [costing(|n| n / 11.5), costing(|n| n / 100.0)];
        let heats = race(&entrants, Scale::Max { least: 10 }, &[11, 12, 13], &rules()).unwrap();
        let statuses = |heat: &Heat| heat.standings.iter().map(Standing::status).collect();
        let statuses: Vec<Vec<_>> = heats.iter().map(statuses).collect();
        assert_eq!(statuses, [&["finished"; 2][..], &["cut off", "finished"], &["finished"]]);
    }

    #[test]
    fn one_slow_round_moves_the_spread_and_not_the_median() {
        let timing = Timing { samples: vec![2.0, 9.0, 1.0], ..Timing::default() };
        assert_eq!((timing.median(), timing.spread()), (2.0, Some(2.0)));
    }
}
