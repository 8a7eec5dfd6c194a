//! Runs that are ended at random moments, again and again, end with the bytes of an unbroken run.
//!
//! `GRIDMILL_KILL_RUNS=200 cargo test --test main kills -- --nocapture` does more.

use std::time::Instant;

use gridmill::Isa;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use rustix::process::Signal;

use super::{Folder, HARD};

const JOBS: [&str; 7] = [
    "sudoku solve mixed.txt hard.txt mixed.txt --format csv",
    "sudoku count mixed.txt sparse.txt mixed.txt --limit none",
    "sudoku solve hard.txt mixed.txt --shard 2/2",
    "prime list -n 28 --format csv --skip 1000",
    "prime count -n 600..605 --by r2c2",
    "prime count -n 64 --by r1c1 --method bitmask --shard 1/2",
    "prime count -n 140..141 --by r1c1 --shard 1/2",
];
/// After so many blows a run is left to finish.
const MOST_BLOWS: usize = 4;

fn pick<T: Copy>(random: &mut ChaCha8Rng, choices: &[T]) -> T {
    choices[random.next_u32() as usize % choices.len()]
}

#[test]
fn kills_at_random_moments_change_no_byte() {
    let runs = std::env::var("GRIDMILL_KILL_RUNS").map_or(JOBS.len(), |runs| runs.parse().unwrap());
    let isas: Vec<_> = [Isa::Portable, Isa::Avx2, Isa::Avx512]
        .into_iter()
        .filter(|isa| isa.is_available())
        .collect();
    let folder = Folder::new();
    folder.write("hard.txt", HARD.repeat(20));
    folder.write("sparse.txt", include_str!("../fixtures/long-runs/v1/sparse.txt"));
    let unbroken = JOBS.map(|job| {
        let (started, code) = (Instant::now(), folder.run(&format!("{job} -o unbroken")).code);
        (started.elapsed(), code, folder.read("unbroken"))
    });
    let (mut blows, mut resumed) = (0, 0);
    for run in 0..runs {
        let random = &mut ChaCha8Rng::seed_from_u64(run as u64);
        let (job, (time, code, bytes)) = (JOBS[run % JOBS.len()], &unbroken[run % JOBS.len()]);
        let output = pick(random, &["out", "out.gz", "out.zst"]);
        for attempt in 0..=MOST_BLOWS {
            let (threads, isa) = (pick(random, &[1, 2, 5]), pick(random, &isas));
            resumed += usize::from(folder.place(output).is_some());
            let mut process =
                folder.spawn(&format!("{job} --resume -o {output} -j {threads} --isa {isa}"));
            if attempt < MOST_BLOWS {
                std::thread::sleep(time.mul_f64(f64::from(random.next_u32() % 1000) / 1500.0));
                process
                    .signal(pick(random, &[Signal::KILL, Signal::KILL, Signal::TERM, Signal::INT]));
            }
            match process.code() {
                None | Some(130) => blows += 1,
                Some(ended) => {
                    assert_eq!(ended, *code, "run {run}: {job}");
                    break;
                }
            }
        }
        assert!(folder.text(output) == *bytes, "run {run}: {job} -o {output}");
        assert_eq!(folder.names("out"), format!("{output} {output}.gridmill"), "run {run}");
        folder.names("out").split(' ').for_each(|name| folder.remove(name));
    }
    println!("{runs} runs were ended {blows} times, and went on from a checkpoint {resumed} times");
    assert!(resumed > 0, "no run was ended after a checkpoint");
}
