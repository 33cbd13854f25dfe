//! A program that depends on a generated crate. Each line has a, b and a string, in hexadecimal; it prints every
//! result for them. Valgrind takes all three for undefined, and so reports each branch and address that depends on
//! one. The last line tells whether kernels ran, and counts the reports for the crate, for a branch and for an index.

use fp::{formulas, Fp, Fp2, Mask};
use std::io::BufRead;

const UNDEFINED: u64 = 0x4d43_0001;
const DEFINED: u64 = 0x4d43_0002;
const COUNT_ERRORS: u64 = 0x1201;

/// A client request, which does nothing without Valgrind.
fn ask_valgrind(request: u64, bytes: &mut [u8]) -> u64 {
    let words = [request, bytes.as_mut_ptr() as u64, bytes.len() as u64, 0, 0, 0];
    let mut answer = 0;
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("rol rdi, 3; rol rdi, 13; rol rdi, 61; rol rdi, 51; xchg rbx, rbx",
            in("rax") words.as_ptr(), inout("rdx") answer);
    }
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10", in("x4") words.as_ptr(), inout("x3") answer);
    }
    answer
}

fn secret(digits: &str) -> Vec<u8> {
    let byte = |i| u8::from_str_radix(&digits[i..i + 2], 16).unwrap();
    let mut bytes: Vec<u8> = (0..digits.len()).step_by(2).map(byte).collect();
    ask_valgrind(UNDEFINED, &mut bytes);
    bytes
}

fn show(name: &str, bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    ask_valgrind(DEFINED, &mut bytes);
    print!("{name}=");
    bytes.iter().for_each(|byte| print!("{byte:02x}"));
    print!(" ");
}

macro_rules! run_field {
    ($field:ident, $words:ident) => {{
        let [a, b, string] = [0, 1, 2].map(|i| secret($words[i]));
        let name = |operation: &str| format!("{}.{operation}", stringify!($field));
        let element = |operation: &str, x: $field| show(&name(operation), &x.to_le_bytes());
        let truth = |operation: &str, mask: Mask| show(&name(operation), &[mask.to_bit()]);
        let (reversed, is_valid) = $field::from_be_bytes(a[..$field::BYTES].try_into().unwrap());
        show(&name("reversed"), &reversed.to_be_bytes());
        truth("is_valid", is_valid);
        let [a, b] = [a, b].map(|x| $field::from_le_bytes(x[..$field::BYTES].try_into().unwrap()).0);
        let word = u64::from_le_bytes(string[..8].try_into().unwrap());
        let mask = Mask::from_bit(word);

        element("add", a + b);
        element("sub", &a - b);
        element("neg", -a);
        element("mul", a * &b);
        element("square", a.square());
        element("half", a.half());
        element("mul_small", a.mul_small(word as u32));
        element("unsigned", word.into());
        element("signed", (word as i64).into());
        // Results that no conversion has reduced, as inputs again.
        let mut x = a;
        for _ in 0..8 {
            x += x;
            x -= &b;
            x *= x - a;
            x = -x.half();
        }
        element("chain", x);
        element("invert", a.invert());
        let mut batch = [a; 66];
        batch[1] = b;
        $field::invert_batch(&mut batch);
        element("batch", batch.iter().sum());
        element("pow", a.pow(&string));
        element("pow_vartime", a.pow_vartime(&Fp::MODULUS[..3.min(Fp::BYTES)]));
        element("sqrt", a.sqrt().0);
        truth("has_root", a.sqrt().1);
        truth("is_square", a.is_square());
        show(&name("legendre"), &[a.legendre().wrapping_add(1) as u8]);
        truth("is_zero", (a + b).is_zero());
        truth("is_one", a.is_one());
        show(&name("eq"), &[u8::from(a == b)]);
        element("select", $field::select(&a, &b, mask));
        let (mut first, mut second) = (a, b);
        $field::swap_if(&mut first, &mut second, mask);
        element("swap", first - second.negate_if(mask).double());
        (a, b, string)
    }};
}

fn main() {
    let mut last = Fp::ZERO;
    for line in std::io::stdin().lock().lines() {
        let line = line.unwrap();
        let words: Vec<&str> = line.split(' ').collect();
        let (k, _, string) = run_field!(Fp, words);
        let (a, b, _) = run_field!(Fp2, words);
        show("little", &Fp::reduce_le_bytes(&string).to_le_bytes());
        show("big", &Fp::reduce_be_bytes(&string).to_le_bytes());
        show("conjugate", &a.conjugate().to_le_bytes());
        let (x, y, z) = formulas::r#type(&a, &b, &k);
        show("formula", &[&x.to_le_bytes()[..], &y.to_le_bytes(), &z.to_le_bytes()].concat());
        println!();
        last = k.square();
    }
    let reports = || ask_valgrind(COUNT_ERRORS, &mut []);
    let in_crate = reports();
    if bool::from(last.is_zero()) {
        ask_valgrind(DEFINED, &mut []);
    }
    let with_branch = reports();
    // Neither the compiler nor Valgrind may find that the load is not needed.
    let mut table = [0; 256];
    ask_valgrind(DEFINED, &mut table);
    let entry = table[usize::from(last.to_le_bytes()[0])];
    ask_valgrind(DEFINED, &mut [entry]);
    println!("{} {in_crate} {} {}", fp::uses_kernels(), with_branch - in_crate, reports() - with_branch);
}
