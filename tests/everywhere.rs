//! What holds for every command: streams, `-o`, `--stats`, signals and exit codes.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::common::{pipe, run, run_in};

const PUZZLE: &str =
    "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9\n";
const SOLUTION: &str =
    "987654321246173985351928746128537694634892157795461832519286473472319568863745219\n";

fn names_in(folder: &Path) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}

#[test]
fn what_cannot_be_done_exits_2_with_its_cause_and_no_output() {
    for (args, input, cause) in [
        ("sudoku solve data/fifty.txt missing.txt", "", "missing.txt"),
        ("sudoku solve data", "", "data"),
        ("sudoku solve", "", "no puzzle"),
        ("sudoku solve --format csv", "hello\n", "no puzzle"),
        ("sudoku solve -j 0", PUZZLE, "thread"),
        ("sudoku solve --isa neon", PUZZLE, "portable"),
        ("sudoku solve -o no/such/folder.txt", PUZZLE, "no/such/folder.txt"),
        ("sudoku count --limit many", PUZZLE, "none"),
        ("sudoku count --limit 0", PUZZLE, "limit"),
    ] {
        let ran = pipe(args, input);
        assert_eq!((ran.code, &*ran.stdout), (2, ""), "{args}");
        assert!(ran.stderr.contains(cause), "{args}: {}", ran.stderr);
    }
}

#[test]
fn the_summary_is_one_line_and_quiet_hides_it_but_no_fault() {
    let ran = pipe("sudoku solve", PUZZLE);
    assert!(ran.stderr.lines().count() == 1 && ran.stderr.contains("1 unique"), "{ran:?}");
    assert_eq!(pipe("sudoku solve -q", PUZZLE).stderr, "");
    let ran = pipe("sudoku solve -q", format!("{:.<81}\n", "11").repeat(25));
    let lines: Vec<_> = ran.stderr.lines().collect();
    assert!(lines[19].starts_with("-:20: invalid"), "{ran:?}");
    assert_eq!(lines[20..], ["and 5 more faulty records"]);
}

#[test]
fn stats_are_json() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "sudoku solve -j 3 --isa portable --stats s.json", PUZZLE.repeat(4));
    let stats: serde_json::Value =
        fs::read_to_string(folder.path().join("s.json")).unwrap().parse().unwrap();
    assert_eq!(
        (&stats["items"], &stats["verdicts"]["unique"]),
        (&"4".into(), &4.into()),
        "{stats}"
    );
    assert_eq!((&stats["threads"], &stats["isa"]), (&3.into(), &"portable".into()), "{stats}");
    assert!(stats["seconds"].is_f64() && stats["nodes"].is_string(), "{stats}");
}

#[test]
fn stats_to_a_dash_go_to_standard_error() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), "sudoku solve -q --stats -", PUZZLE);
    let stats: serde_json::Value = ran.stderr.parse().unwrap();
    assert_eq!((&*ran.stdout, &stats["items"]), (SOLUTION, &"1".into()));
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[test]
fn help_keeps_its_placeholders() {
    assert_eq!(run("compare prime --help").stdout.matches("{n}").count(), 2);
}

#[test]
fn text_is_not_written_under_the_ending_of_another_format() {
    let folder = tempfile::tempdir().unwrap();
    for ending in ["xz", "bz2", "zip", "pdf", "PNG", "xlsx", "svg"] {
        let ran = run_in(folder.path(), &format!("prime count -o a.{ending}"), "");
        assert!(ran.code == 2 && ran.stderr.contains(&format!("a.{ending}")), "{ran:?}");
        assert_eq!(names_in(folder.path()), [""; 0]);
    }
    for (flags, name) in [("--format line", "a.xz"), ("", "a.7z"), ("", "a.pdf.txt"), ("", "zip")] {
        run_in(folder.path(), &format!("sudoku solve {flags} -o {name}"), PUZZLE);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), SOLUTION);
    }
}

#[test]
fn an_ending_chooses_the_format_unless_one_is_given() {
    let folder = tempfile::tempdir().unwrap();
    for (job, name, start) in [
        ("sudoku show", "a.svg", "<svg"),
        ("sudoku show --up-to 2", "a.HTML", "<!"),
        ("sudoku show --format line", "b.svg", PUZZLE),
        ("sudoku solve", "a.csv", "file,line,name,puzzle,solution,verdict\n-,1,,"),
        ("sudoku solve", "a.txt", SOLUTION),
        ("sudoku solve --format line", "b.csv", SOLUTION),
        ("sudoku solve --keep-columns", "c.txt", "file,"),
        ("sudoku count", "a.tsv", "file\tline\tname\tpuzzle\tcount\tat_limit\n"),
        ("sudoku list", "d.csv", "solution\n"),
        ("sudoku generate --clues 70", "a.jsonl", "{\"puzzle\":\""),
        ("prime list", "b.tsv", "r1c1\tr1c2"),
    ] {
        let ran = run_in(folder.path(), &format!("{job} -o {name}"), PUZZLE);
        let text = fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(ran.code == 0 && text.starts_with(start), "{job}: {text}");
    }
    for job in ["sudoku solve -o e.svg", "sudoku euler -o e.csv.gz", "sudoku solve -o e.npz.gz"] {
        assert_eq!(run_in(folder.path(), job, PUZZLE).code, 2, "{job}");
    }
}

#[test]
fn a_job_without_its_group_is_pointed_to_it() {
    let ran = run("count -n 100");
    assert!(ran.code == 2 && ran.stderr.contains("'prime count', 'sudoku count'"), "{ran:?}");
}

#[test]
fn common_options_may_stand_anywhere() {
    for line in ["-q sudoku solve", "sudoku -q solve", "sudoku solve -q"] {
        let ran = pipe(line, PUZZLE);
        assert_eq!((&*ran.stdout, &*ran.stderr), (SOLUTION, ""), "{line}");
    }
}

#[test]
fn the_version_names_the_instruction_set() {
    assert!(run("--version").stdout.contains(&gridmill::Isa::auto().to_string()));
}

#[test]
fn an_output_file_appears_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, out) = (folder.path(), folder.path().join("out.txt"));
    let ran = run_in(folder, "sudoku solve -o out.txt", format!("{PUZZLE}{:.<81}\n", ".234567891"));
    assert_eq!((ran.code, &*ran.stdout), (1, ""));
    assert_eq!(fs::read_to_string(&out).unwrap(), format!("{SOLUTION}none\n"));

    fs::write(folder.join("empty.txt"), "").unwrap();
    assert_eq!(run_in(folder, "sudoku solve - empty.txt -o out.txt", PUZZLE).code, 2);
    let ran = run_in(folder, "sudoku solve out.txt -o ./out.txt", "");
    assert!(ran.code == 2 && ran.stderr.contains("also an input"), "{ran:?}");
    assert_eq!(fs::read_to_string(&out).unwrap(), format!("{SOLUTION}none\n"));
    assert_eq!(names_in(folder), ["empty.txt", "out.txt"]);
}

#[test]
fn output_is_compressed_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name| fs::File::open(folder.path().join(name)).unwrap();
    for name in ["a.gz", "a.zst"] {
        run_in(folder.path(), &format!("sudoku solve -j 2 -o {name}"), PUZZLE.repeat(3000));
    }
    let mut unzipped = Vec::new();
    flate2::read::MultiGzDecoder::new(open("a.gz")).read_to_end(&mut unzipped).unwrap();
    assert!(unzipped == SOLUTION.repeat(3000).as_bytes());
    assert!(zstd::decode_all(open("a.zst")).unwrap() == unzipped);
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    /// Starts a run and gives it `input`, but leaves its standard input open.
    fn start(folder: &Path, args: &str, input: &str) -> Child {
        let mut child = Command::new(crate::common::BINARY)
            .current_dir(folder)
            .args(args.split_whitespace())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        child
    }

    #[test]
    fn a_link_is_followed_and_the_mode_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real", &link).unwrap();
        assert_eq!(run_in(folder.path(), "sudoku solve -o link", PUZZLE).code, 0);
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), SOLUTION);
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_log_behind_a_standard_stream_is_added_to_and_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("log");
        for (name, is_stderr) in
            [("/dev/stdout", false), ("/dev/fd/1", false), ("/dev/stderr", true)]
        {
            fs::write(&log, "old\n").unwrap();
            let file = fs::OpenOptions::new().append(true).open(&log).unwrap();
            let mut command = Command::new(crate::common::BINARY);
            command.args(["prime", "count", "-q", "-o", name]);
            if is_stderr { command.stderr(file) } else { command.stdout(file) }.status().unwrap();
            assert_eq!(fs::read_to_string(&log).unwrap(), "old\n768\n", "{name}");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_ends_even_an_endless_run() {
        for args in ["sudoku solve", "sudoku euler", "sudoku list -j 1", "sudoku list -j 3"] {
            let input = if args.contains("list") { &".".repeat(81) } else { PUZZLE };
            let ran = pipe(&format!("{args} -o /dev/full"), input);
            assert!(ran.code == 2 && ran.stderr.contains("/dev/full"), "{args}: {ran:?}");
        }
    }

    #[test]
    fn a_closed_pipe_stops_the_run_quietly() {
        for threads in [1, 3] {
            let args = format!("sudoku list -j {threads}");
            let mut child = start(Path::new("."), &args, &".".repeat(81));
            drop(child.stdin.take());
            child.stdout.take().unwrap().read_exact(&mut [0; 82]).unwrap();
            let ended = child.wait_with_output().unwrap();
            assert_eq!((ended.status.code(), &*ended.stderr), (Some(0), &[][..]));
        }
    }

    #[test]
    fn a_closed_pipe_after_a_fault_exits_1() {
        let folder = tempfile::tempdir().unwrap();
        let input = format!("{:.<81}\n{}", "11", PUZZLE.repeat(50_000));
        fs::write(folder.path().join("in"), input).unwrap();
        let mut child = start(folder.path(), "sudoku solve in", "");
        child.stdout.take().unwrap().read_exact(&mut [0; 82]).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }

    #[test]
    fn a_signal_exits_130_and_leaves_no_file() {
        for (signal, waits_for_input) in
            [(Signal::INT, false), (Signal::TERM, false), (Signal::INT, true)]
        {
            let folder = tempfile::tempdir().unwrap();
            let job =
                if waits_for_input { "sudoku solve" } else { "sudoku generate --count 4000000000" };
            let mut child = start(folder.path(), &format!("{job} -o out"), PUZZLE);
            let _still_open = child.stdin.take().filter(|_| waits_for_input);
            // The draft of the output appears once the handler is set.
            while names_in(folder.path()).is_empty() {
                assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            kill_process(Pid::from_child(&child), signal).unwrap();
            assert_eq!(child.wait().unwrap().code(), Some(130));
            assert_eq!(names_in(folder.path()), [""; 0]);
        }
    }
}
