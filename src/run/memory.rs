//! How much memory this process can take without being killed or made to swap.

use std::path::Path;

/// What is assumed where the system does not tell.
const GUESS: u64 = 2 << 30;
/// What small counts take without asking. With less than this to spare, nothing would run anyway.
const TRIFLE: u64 = 1 << 20;
/// What a worker adds to the data: its stack, and a little heap.
const DATA_PER_THREAD: u64 = 4 << 20;
/// What it adds to the address space, where glibc also reserves a heap for it.
const SPACE_PER_THREAD: u64 = DATA_PER_THREAD + (64 << 20);

/// The bytes that a run on `threads` workers may fill.
pub(crate) fn available(threads: usize) -> u64 {
    available_by(threads, &|path| std::fs::read_to_string(path).unwrap_or_default())
}

/// The memory that one thread may take. The system is not asked about a `wanted` trifle.
pub(crate) fn free_bytes(wanted: f64) -> f64 {
    if wanted < TRIFLE as f64 { wanted } else { available(1) as f64 }
}

/// Has the allocator keep buffers of up to some megabytes for their next use. glibc gives them back
/// to the system, and so faults their pages in anew, until it has seen a larger one freed.
pub(crate) fn keep_freed_buffers() {
    let mut larger = Vec::<u8>::new();
    larger.try_reserve_exact(4 << 20).ok();
    drop(std::hint::black_box(larger));
}

/// What is [`available`], from the files that `read` gives, which are empty where they are missing.
fn available_by(threads: usize, read: &dyn Fn(&Path) -> String) -> u64 {
    let proc = |name: &str| read(&Path::new("/proc").join(name));
    let machine = number_after(&proc("meminfo"), "MemAvailable:").map_or(GUESS, |kib| kib << 10);
    let (limits, status) = (proc("self/limits"), proc("self/status"));
    let workers = if threads > 1 { threads as u64 } else { 0 };
    let ulimit = |(limit, usage, per_thread)| {
        let usage = number_after(&status, usage).unwrap_or(0) << 10;
        Some(number_after(&limits, limit)?.saturating_sub(usage + workers * per_thread))
    };
    let ulimits = [
        ("Max address space", "VmSize:", SPACE_PER_THREAD),
        ("Max data size", "VmData:", DATA_PER_THREAD),
    ];
    let groups = proc("self/cgroup");
    let groups = groups.lines().filter_map(|line| room_in_group(line, read));
    let least = ulimits.into_iter().filter_map(ulimit).chain(groups).fold(machine, u64::min);
    // A tenth is left for page tables, and for others who grow meanwhile.
    (least / 10 * 9).max(TRIFLE)
}

/// The least room in the group that a line of `/proc/self/cgroup` names and in those above it.
fn room_in_group(line: &str, read: &dyn Fn(&Path) -> String) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    let (root, limits, usage, prefix): (_, &[_], _, _) = if controllers.is_empty() {
        ("/sys/fs/cgroup", &["memory.max", "memory.high"], "memory.current", "")
    } else if controllers.split(',').any(|name| name == "memory") {
        let limits = &["memory.limit_in_bytes"];
        ("/sys/fs/cgroup/memory", limits, "memory.usage_in_bytes", "total_")
    } else {
        return None;
    };
    let room = |group: &Path| {
        let folder = Path::new(root).join(group);
        let value = |file: &str, label| number_after(&read(&folder.join(file)), label);
        let limit = limits.iter().filter_map(|file| value(file, "")).min()?;
        // The kernel drops cached files, however lately they were read, before it kills anyone.
        let stat = read(&folder.join("memory.stat"));
        let cached = |list| number_after(&stat, &format!("{prefix}{list}_file "));
        let cache: u64 = ["active", "inactive"].into_iter().filter_map(cached).sum();
        Some(limit.saturating_sub(value(usage, "").unwrap_or(0).saturating_sub(cache)))
    };
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
}

/// The number that follows `label` at the start of a line. `max` and `unlimited` give `None`.
fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_on_memory_counts() {
        let available = |files: &[(&str, &str)]| {
            let machine = [("/proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable: 1000000 kB\n")];
            available_by(1, &|path| {
                let file = files.iter().chain(&machine).find(|(name, _)| Path::new(name) == path);
                file.map_or(String::new(), |(_, text)| text.to_string())
            })
        };
        assert_eq!(available(&[]), 921_600_000);
        let version_2 = [
            ("/proc/self/cgroup", "0::/job/step\n"),
            ("/sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/job/memory.max", "500000000\n"),
            ("/sys/fs/cgroup/job/memory.current", "300000000\n"),
            (
                "/sys/fs/cgroup/job/memory.stat",
                "file 7\nactive_file 60000000\ninactive_file 40000000\n",
            ),
        ];
        assert_eq!(available(&version_2), 270_000_000);
        let version_1 = [
            ("/proc/self/cgroup", "5:cpu:/a\n4:memory:/not/mounted\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "100000000\n"),
        ];
        assert_eq!(available(&version_1), 90_000_000);
        let ulimit = [
            (
                "/proc/self/limits",
                "Max data size  unlimited  unlimited\nMax address space  61024000  unlimited\n",
            ),
            ("/proc/self/status", "VmSize:\t 1000 kB\n"),
        ];
        assert_eq!(available(&ulimit), 54_000_000);
    }

    #[test]
    fn reserved_heaps_do_not_count_against_a_limit_on_data() {
        let available = available_by(16, &|path| match path.to_str() {
            Some("/proc/self/limits") => {
                format!("Max data size  {}  unlimited\n", 200_000_000 + (65 << 20))
            }
            Some("/proc/self/status") => "VmData:\t 1024 kB\n".to_owned(),
            _ => String::new(),
        });
        assert_eq!(available, 180_000_000);
    }
}
