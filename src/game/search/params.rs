//! Every number that shapes the search, each with the range in which it may be tuned.
//! Margins are in score units and depths in plies; reductions are in 1/1024 of a ply.
//!
//! The names are also those of options, and are stored in files of tuning trials. A parameter may
//! be deleted freely, but one that is renamed needs an alias in `lab/tune/trials.rs`.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// In an ordinary build, each parameter becomes a constant function.
#[cfg(not(feature = "tune"))]
macro_rules! tunables {
    ($($name:ident = $value:literal, $min:literal..=$max:literal;)*) => {$(
        pub const fn $name() -> i32 {
            const { assert!($min <= $value && $value <= $max) };
            $value
        }
    )*};
}

/// A parameter that can be set while the engine runs.
#[cfg(feature = "tune")]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    value: &'static AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    /// The value belongs to the process, not to an engine.
    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}

/// In a `tune` build, each parameter becomes a function that reads a variable, and is listed in
/// `TUNABLES`.
#[cfg(feature = "tune")]
macro_rules! tunables {
    ($($name:ident = $value:literal, $min:literal..=$max:literal;)*) => {
        $(
            mod $name {
                pub static VALUE: super::AtomicI32 = super::AtomicI32::new($value);
            }

            pub fn $name() -> i32 {
                $name::VALUE.load(Relaxed)
            }
        )*

        pub static TUNABLES: &[Tunable] = &[$(Tunable {
            name: stringify!($name),
            default: $value,
            min: $min,
            max: $max,
            value: &$name::VALUE,
        }),*];
    };
}

tunables! {
    aspiration_depth = 4, 2..=8;
    aspiration_window = 15, 4..=30;
    aspiration_score_divisor = 16_200, 8000..=32_000;

    // "Hunting" is the tactical mode; see `RootState::is_tactical`.
    hunting_score = 400, 100..=1000;
    hunting_caution = 2, 1..=4;
    prover_longest_mate = 5, 2..=8;
    prover_node_percent = 35, 10..=80;
    prover_node_limit = 100_000, 0..=400_000;

    reverse_futility_depth = 9, 5..=12;
    reverse_futility_per_depth = 57, 0..=116;
    reverse_futility_improving = 74, 0..=110;
    reverse_futility_worsening = 18, 0..=48;
    reverse_futility_complexity_percent = 72, 0..=200;
    reverse_futility_minimum = 15, 0..=30;

    null_move_depth = 2, 1..=6;
    null_move_margin = 95, 0..=220;
    null_move_margin_per_depth = 11, 0..=24;
    null_move_reduction = 6, 2..=8;
    null_move_depth_divisor = 3, 1..=6;
    null_move_verification_depth = 15, 7..=30;

    probcut_depth = 6, 5..=9;
    probcut_reduction = 4, 2..=5;
    probcut_margin = 173, 0..=340;
    probcut_improving = 45, 0..=80;
    tt_probcut_margin = 326, 0..=600;

    quiet_order_escape = 28_000, 0..=48_000;
    quiet_order_neglect = 15_200, 0..=40_000;
    quiet_order_exposure = 15_000, 0..=40_000;
    quiet_order_check = 26_200, 0..=40_000;
    quiet_order_safe_check = 8660, 0..=24_000;
    quiet_order_attack = 19_200, 0..=32_000;
    quiet_order_killer = 14_200, 0..=36_000;
    quiet_order_sacrifice = 29_300, 0..=60_000;
    quiet_order_hoped_for = 51_300, 20_000..=110_000;

    lmp_per_shortfall = 3010, 1900..=5700;
    lmp_per_surplus = 1940, 0..=3800;
    lmp_per_log_number = 494, 150..=750;
    lmp_improving = 3840, 0..=12_000;
    lmp_allowance_base = 19_500, -22_000..=38_000;
    lmp_allowance_per_depth = 12_400, 5000..=24_000;
    lmp_allowance_per_complexity = 49, 0..=200;
    lmp_allowance_cut_node = 1930, 0..=16_000;

    quiet_futility_depth = 11, 6..=18;
    quiet_futility_base = 115, 0..=220;
    quiet_futility_per_depth = 80, 20..=150;
    noisy_futility_depth = 6, 3..=12;
    noisy_futility_base = 121, 0..=260;
    noisy_futility_per_depth = 120, 0..=240;
    quiet_see_per_depth_squared = 18, 0..=32;
    noisy_see_per_depth = 119, 0..=170;
    see_history_divisor = 65, 32..=128;

    quiescence_futility = 184, 0..=320;
    quiescence_shortfall = 348, 160..=640;
    quiescence_see = -78, -200..=100;
    quiescence_moves = 2, 1..=6;

    singular_depth = 6, 4..=10;
    singular_margin_per_16_depths = 18, 0..=24;
    shallow_singular_margin = 19, 0..=50;
    double_extension_margin = 10, 0..=20;
    double_extension_pv_margin = 123, 0..=320;
    triple_extension_margin = 105, 0..=200;
    extension_quiet_discount = 26, 0..=120;
    extension_complexity_percent = 22, 0..=120;

    iir_depth = 4, 2..=8;
    settled_reduction_depth = 12, 6..=24;
    hindsight_extension_reduction = 4, 1..=6;

    lmr_quiet_base = 873, 0..=1900;
    lmr_noisy_base = -193, -1000..=1000;
    lmr_per_log_product = 221, 0..=820;
    lmr_hunting_root = 2600, 0..=6000;
    lmr_hunting_check = 1500, 0..=3000;
    lmr_pv = 717, 0..=1600;
    lmr_former_pv = 544, 0..=1600;
    lmr_former_pv_beats_alpha = 563, 0..=1400;
    lmr_former_pv_deep = 663, 0..=1600;
    lmr_cut_node = 1740, 0..=3400;
    lmr_cut_node_no_tt_move = 1170, 0..=2800;
    lmr_first_move_threshold = 3180, 2000..=5000;
    lmr_first_move_step = 1810, 900..=3600;
    lmr_not_improving = 930, 0..=1400;
    lmr_noisy_tt_move = 791, 0..=1800;
    lmr_tt_fail_low = 624, 0..=1400;
    lmr_easy_cutoffs = 1030, 0..=1800;
    lmr_history_divisor = 14, 4..=18;
    lmr_quiet_order_divisor = 20, 9..=36;
    lmr_fixed_bonus_percent = 35, 0..=100;
    lmr_per_shortfall = 3, 0..=6;
    lmr_surplus_limit = 143, 0..=300;
    lmr_shortfall_limit = 253, 50..=650;
    lmr_per_correction = 6, 0..=14;
    lmr_deeper_margin = 33, 0..=60;
    lmr_shallower_margin = 6, 0..=12;

    history_bonus_per_depth = 305, 100..=400;
    history_bonus_offset = 88, 0..=180;
    history_bonus_limit = 2730, 950..=3800;
    history_per_failure_percent = 13, 0..=30;
    history_unrivalled_depth = 3, 0..=6;
    history_penalty_per_depth = 359, 100..=500;
    history_penalty_offset = 81, 0..=140;
    history_penalty_limit = 1290, 800..=3200;
    history_penalty_half_life = 18, 4..=40;
    history_per_eval_gain = 11, 0..=16;
    history_eval_gain_limit = 784, 350..=1400;
    history_eval_offset = 76, 0..=300;
    history_refutation_percent = 19, 0..=60;
    history_surprise_margin = 29, 0..=120;
    history_capture_refutation_limit = 748, 0..=2000;

    // What each history counts for in a quiet move's score, in 1/32.
    history_weight_butterfly = 70, 24..=110;
    history_weight_pawn = 42, 0..=64;
    history_weight_1_ply = 34, 10..=56;
    history_weight_2_plies = 26, 4..=48;
    history_weight_4_plies = 18, 0..=40;
    history_weight_6_plies = 14, 0..=30;

    noisy_order_victim = 18, 4..=32;
    noisy_order_check = 2160, 0..=6000;
    noisy_order_see_divisor = 48, 24..=96;

    correction_divisor = 19, 6..=26;
    fifty_move_horizon = 248, 120..=400;

    optimism_limit = 32, 0..=90;
    optimism_score_for_half = 59, 20..=140;

    time_opening_percent = 95, 60..=130;
    time_growth_percent = 45, 0..=90;
    time_stability_percent = 42, 20..=70;
    time_change_percent = 42, 0..=90;
    time_rivalry_percent = 260, 220..=340;
    time_effort_percent = 190, 100..=210;
    time_decline_divisor = 60, 20..=200;
    time_disappointment_divisor = 110, 40..=300;
}
