//! Ratings against those of Sudoku Explainer.

use gridmill::Runner;
use gridmill::sudoku::{Explainer, Grid, Puzzle, Rater, Rating, Technique};

use super::samples;
use crate::common::shared;

#[test]
fn ratings_and_step_counts_equal_explainers() {
    let puzzles: Vec<Puzzle> = samples().map(|(puzzle, ..)| puzzle.into()).collect();
    let explained = Explainer::new().explain(&Runner::new(), &puzzles).unwrap();
    let mut unused = Technique::ALL.to_vec();
    for ((puzzle, rating, steps), explanation) in samples().zip(explained) {
        let explanation = explanation.unwrap();
        let ours = explanation.rating().unwrap();
        assert_eq!((&*ours.to_string(), explanation.steps().len()), (rating, steps), "{puzzle}");
        assert_eq!(Rating::of(&puzzle), Ok(ours));
        unused.retain(|&name| explanation.steps().iter().all(|step| step.technique() != name));
    }
    // Whatever direct claiming finds, direct pointing finds first.
    use Technique::{DirectClaiming, DynamicChainsPlus, Filled, NestedChains};
    assert_eq!(unused, [Filled, DirectClaiming, DynamicChainsPlus, NestedChains]);
}

fn check_controlled_bias(every: usize) {
    let Some(shared) = shared() else { return };
    let table = std::fs::read_to_string(shared.join("rated/controlled-bias.tsv")).unwrap();
    let rows = table.lines().skip(1).step_by(every).map(|row| row.split_once('\t').unwrap());
    let (puzzles, published): (Vec<Puzzle>, Vec<&str>) =
        rows.map(|(puzzle, rating)| (puzzle.parse::<Grid>().unwrap().into(), rating)).unzip();
    let ratings = Rater::new().rate(&Runner::new(), &puzzles).unwrap();
    assert_eq!(ratings.len(), 21_375_usize.div_ceil(every));
    for ((puzzle, published), rating) in puzzles.iter().zip(published).zip(ratings) {
        assert_eq!(rating.unwrap().hardest.to_string(), published, "{puzzle}");
    }
}

#[test]
fn a_sample_of_the_controlled_bias_collection_has_its_published_ratings() {
    check_controlled_bias(5);
}

#[test]
#[ignore = "slow"]
fn the_whole_collection_has_its_published_ratings() {
    check_controlled_bias(1);
}

#[test]
fn chains_with_patterns_inside_rate_as_explainers_do() {
    let Some(shared) = shared() else { return };
    let list = std::fs::read_to_string(shared.join("corpora/top1465.txt")).unwrap();
    for (line, expected) in [(3, "9.5"), (4, "9.6")] {
        let rating = Rating::of(&list.lines().nth(line).unwrap().parse().unwrap()).unwrap();
        // Without patterns inside chains these would need nested chains, though a long plain chain is
        // the hardest step of each.
        assert_eq!(
            (&*rating.to_string(), rating.technique()),
            (expected, Technique::DynamicChains)
        );
    }
}

/// The published figures of three puzzles are a tenth off. PGExplainer rates those as we do.
fn check_nested(every: usize) -> [usize; 3] {
    let Some(shared) = shared() else { return [0; 3] };
    let table = std::fs::read_to_string(shared.join("rated/nested.tsv")).unwrap();
    let rows = table.lines().skip(1).step_by(every).map(|row| Vec::from_iter(row.split('\t')));
    let rows: Vec<_> = rows.collect();
    let puzzles = Vec::from_iter(rows.iter().map(|row| row[0].parse::<Grid>().unwrap().into()));
    let profiles = Rater::new().rate(&Runner::new(), &puzzles).unwrap();
    assert_eq!(profiles.len(), 323_usize.div_ceil(every));
    let mut misses = [0; 3];
    for (row, profile) in rows.iter().zip(profiles.into_iter().map(Result::unwrap)) {
        let ours = [profile.hardest, profile.to_first_digit, profile.first_step];
        for ((ours, published), misses) in ours.iter().zip(&row[1..]).zip(&mut misses) {
            let off = (ours.value() - published.parse::<f64>().unwrap()).abs();
            assert!(off < 0.15 && !ours.is_lower_bound(), "{row:?}: {profile}");
            *misses += usize::from(off > 0.05);
        }
    }
    misses
}

#[test]
fn a_sample_of_the_hardest_puzzles_has_its_three_published_ratings() {
    assert_eq!(check_nested(45), [0; 3]);
}

#[test]
#[ignore = "slow"]
fn nearly_all_of_the_hardest_puzzles_have_their_three_published_ratings() {
    if shared().is_some() {
        assert_eq!(check_nested(1), [3, 1, 0]);
    }
}

#[test]
fn the_hardest_puzzles_get_a_bound_if_asked() {
    let Some(shared) = shared() else { return };
    let list = std::fs::read_to_string(shared.join("corpora/hardest-11plus.txt")).unwrap();
    let lines = list.lines().filter(|line| line.len() == 81 && !line.starts_with('#'));
    let puzzles =
        Vec::from_iter(lines.step_by(2000).map(|line| line.parse::<Grid>().unwrap().into()));
    let profiles = Rater::new().with_up_to(Some(9.5)).rate(&Runner::new(), &puzzles).unwrap();
    let bounds = profiles.into_iter().map(|profile| profile.unwrap().hardest);
    let bounds: Vec<_> = bounds.map(|bound| format!("{bound} {}", bound.grade())).collect();
    assert_eq!(bounds, ["9.5+ diabolical"; 25]);
}

#[test]
fn grades_change_at_their_thresholds() {
    for (puzzle, ..) in samples().filter(|(_, rating, _)| *rating < "5.7") {
        let rating = Rating::of(&puzzle).unwrap();
        let passed = [1.5, 2.5, 5.0].iter().filter(|&&least| rating.value() >= least).count();
        assert_eq!(rating.grade().name(), ["easy", "medium", "hard", "diabolical"][passed]);
    }
}
