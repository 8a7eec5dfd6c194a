//! Holds each operation of each back end against its definition on plain bytes.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::{Isa, Kernel, Simd, Vector};

struct Check([u8; 64], [u8; 64]);

impl Kernel for Check {
    type Output = ();

    fn run<S: Simd>(self, simd: S) {
        self.check(simd.splat(0));
    }
}

impl Check {
    fn check<V: Vector>(&self, zero: V) {
        let size = V::BYTES;
        let (x, y) = (&self.0[..size], &self.1[..size]);
        let (a, b) = (zero.load(x), zero.load(y));
        let bytes = |vector| V::bytes(&[vector]).to_vec();
        let each = |f: &dyn Fn(usize) -> u8| (0..size).map(f).collect::<Vec<_>>();
        let words = |f: &dyn Fn(u64) -> u64| -> Vec<u8> {
            x.as_chunks()
                .0
                .iter()
                .flat_map(|word| f(u64::from_le_bytes(*word)).to_le_bytes())
                .collect()
        };

        assert_eq!(bytes(zero), each(&|_| 0));
        let either_or_both = |i: usize| (x[i] | y[i]) & 0xf0 | x[i] & y[i];
        assert_eq!(bytes(a.majority(b, a.splat(0xf0))), each(&either_or_both));
        let (odd, carry) = a.full_add(b, a.splat(0xf0));
        assert_eq!(
            (bytes(odd), bytes(carry)),
            (each(&|i| x[i] ^ y[i] ^ 0xf0), each(&either_or_both))
        );
        assert_eq!(bytes(a.splat(y[0])), each(&|_| y[0]));
        assert_eq!(bytes(a & b), each(&|i| x[i] & y[i]));
        assert_eq!(bytes(a | b), each(&|i| x[i] | y[i]));
        assert_eq!(bytes(a ^ b), each(&|i| x[i] ^ y[i]));
        assert_eq!(bytes(a.without(b)), each(&|i| x[i] & !y[i]));
        assert_eq!(bytes(a.minus(b)), each(&|i| x[i].wrapping_sub(y[i])));
        assert_eq!(bytes(a.max(b)), each(&|i| x[i].max(y[i])));
        // Whole random bytes would hardly ever be equal.
        let ends = a.splat(0x81);
        let alike = |i: usize| if x[i] & 0x81 == y[i] & 0x81 { 0xff } else { 0 };
        assert_eq!(bytes((a & ends).equals(b & ends)), each(&alike));
        assert_eq!(bytes(a.shift_left(3)), words(&|word| word << 3));
        assert_eq!(bytes(a.shift_right(4)), words(&|word| word >> 4));
        assert_eq!(a.top_bits(), (0..size).map(|i| u64::from(x[i] >> 7) << i).sum::<u64>());
        let one_bit = each(&|i| u8::from(i == usize::from(y[0]) % size) << (y[1] % 8));
        assert!(zero.load(&one_bit).any() && !zero.any());
        let table = *self.1.first_chunk().unwrap();
        assert_eq!(bytes((a & a.splat(15)).look_up(table)), each(&|i| y[usize::from(x[i] & 15)]));
        let (low, high) = a.interleave(b);
        assert_eq!(bytes(low), each(&|i| [x, y][i % 2][i / 16 * 16 + i % 16 / 2]));
        assert_eq!(bytes(high), each(&|i| [x, y][i % 2][i / 16 * 16 + i % 16 / 2 + 8]));
    }
}

#[test]
fn every_back_end_does_what_the_trait_says() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..50 {
        let (mut x, mut y) = ([0; 64], [0; 64]);
        random.fill_bytes(&mut x);
        random.fill_bytes(&mut y);
        Isa::available().for_each(|isa| isa.run(Check(x, y)));
    }
}

#[test]
fn each_instruction_set_gets_its_own_vectors() {
    struct Width;
    impl Kernel for Width {
        type Output = usize;
        fn run<S: Simd>(self, _: S) -> usize {
            S::Vector::BITS
        }
    }
    for (isa, bits) in [(Isa::Avx512, 512), (Isa::Avx2, 256), (Isa::Portable, 128)] {
        assert_eq!(isa.run(Width), if isa.is_available() { bits } else { 128 }, "{isa}");
    }
    assert_eq!(Some(Isa::auto()), Isa::available().next());
}
