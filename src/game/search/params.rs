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
    aspiration_window = 16, 4..=30;
    aspiration_score_divisor = 16_000, 8000..=32_000;

    // "Hunting" is the tactical mode; see `RootState::is_tactical`.
    hunting_score = 400, 100..=1000;
    hunting_caution = 2, 1..=4;
    prover_longest_mate = 5, 2..=8;
    prover_node_percent = 35, 10..=80;
    prover_node_limit = 100_000, 0..=400_000;

    razor_depth = 4, 2..=8;
    razor_base = 200, 0..=400;
    razor_per_depth_squared = 186, 0..=320;

    reverse_futility_depth = 8, 5..=22;
    reverse_futility_per_depth = 77, 0..=116;
    reverse_futility_improving = 55, 0..=110;
    reverse_futility_complexity_percent = 80, 0..=200;
    reverse_futility_minimum = 15, 0..=30;
    risk_per_confidence = 11, 0..=18;
    risk_tt_move = 200, 0..=400;
    risk_noisy_tt_move = 300, 0..=680;
    risk_prey_percent = 68, 30..=100;
    confidence_base = 66_000, 0..=126_000;
    confidence_per_log_number = 600, 0..=1400;

    null_move_depth = 2, 1..=6;
    null_move_margin = 120, 0..=220;
    null_move_margin_per_depth = 10, 0..=24;
    null_move_reduction = 5, 2..=7;
    null_move_depth_divisor = 3, 1..=6;
    null_move_surplus_divisor = 180, 90..=360;
    null_move_verification_depth = 15, 7..=30;

    probcut_depth = 6, 5..=9;
    probcut_reduction = 4, 2..=5;
    probcut_margin = 170, 0..=340;
    probcut_improving = 34, 0..=80;
    tt_probcut_margin = 300, 0..=600;

    quiet_order_escape = 29_000, 0..=48_000;
    quiet_order_neglect = 14_000, 0..=40_000;
    quiet_order_exposure = 16_000, 0..=40_000;
    quiet_order_check = 26_000, 0..=40_000;
    quiet_order_safe_check = 8000, 0..=24_000;
    quiet_order_attack = 19_500, 0..=32_000;
    quiet_order_killer = 18_000, 0..=36_000;
    quiet_order_countermove = 12_500, 0..=20_000;
    quiet_order_retraction = 9000, 0..=18_000;
    quiet_order_per_gain = 110, 0..=220;
    quiet_order_sacrifice = 30_000, 0..=60_000;
    quiet_order_hoped_for = 50_000, 20_000..=110_000;

    lmp_per_shortfall = 3500, 1900..=5700;
    lmp_per_surplus = 1900, 0..=3800;
    lmp_per_log_number = 450, 150..=750;
    lmp_improving = 4000, 0..=12_000;
    lmp_allowance_base = 10_000, -22_000..=38_000;
    lmp_allowance_per_depth = 14_300, 5000..=24_000;
    lmp_allowance_per_complexity = 50, 0..=200;
    lmp_allowance_cut_node = 4000, 0..=16_000;

    noisy_futility_depth = 6, 3..=12;
    noisy_futility_base = 130, 0..=260;
    noisy_futility_per_depth = 104, 0..=240;
    quiet_see_per_depth_squared = 16, 0..=32;
    noisy_see_per_depth = 115, 0..=170;
    see_history_divisor = 64, 32..=128;

    quiescence_futility = 160, 0..=320;
    quiescence_shortfall = 320, 160..=640;
    quiescence_see = -40, -200..=100;
    quiescence_moves = 2, 1..=6;

    singular_depth = 6, 4..=10;
    singular_margin_per_16_depths = 15, 0..=24;
    shallow_singular_margin = 25, 0..=50;
    double_extension_margin = 10, 0..=20;
    double_extension_pv_margin = 160, 0..=320;
    triple_extension_margin = 105, 0..=200;
    extension_quiet_discount = 40, 0..=120;
    extension_complexity_percent = 40, 0..=120;

    iir_depth = 5, 2..=8;
    settled_reduction_depth = 12, 6..=24;
    hindsight_extension_reduction = 3, 1..=6;
    hindsight_reduction_margin = 90, 0..=180;

    lmr_quiet_base = 900, 0..=1900;
    lmr_noisy_base = 0, -1000..=1000;
    lmr_per_log_product = 390, 0..=820;
    lmr_hunting_root = 2600, 0..=6000;
    lmr_pv = 800, 0..=1600;
    lmr_former_pv = 650, 0..=1600;
    lmr_former_pv_beats_alpha = 650, 0..=1400;
    lmr_former_pv_deep = 750, 0..=1600;
    lmr_cut_node = 1950, 0..=3400;
    lmr_cut_node_no_tt_move = 1400, 0..=2800;
    lmr_first_move_threshold = 3300, 2000..=5000;
    lmr_first_move_step = 1800, 900..=3600;
    lmr_not_improving = 780, 0..=1400;
    lmr_check = 400, 0..=1800;
    lmr_noisy_tt_move = 770, 0..=1800;
    lmr_easy_cutoffs = 1120, 0..=1800;
    lmr_history_divisor = 13, 4..=18;
    lmr_quiet_order_divisor = 18, 9..=36;
    lmr_fixed_bonus_percent = 60, 0..=100;
    lmr_per_shortfall = 3, 0..=6;
    lmr_surplus_limit = 150, 0..=300;
    lmr_shortfall_limit = 300, 50..=650;
    lmr_per_correction = 6, 0..=14;
    lmr_deeper_margin = 30, 0..=60;
    lmr_shallower_margin = 6, 0..=12;

    history_bonus_per_depth = 280, 100..=400;
    history_bonus_offset = 90, 0..=180;
    history_bonus_limit = 2600, 950..=3800;
    history_penalty_per_depth = 290, 100..=500;
    history_penalty_offset = 70, 0..=140;
    history_penalty_limit = 1900, 800..=3200;
    history_penalty_half_life = 16, 4..=40;
    history_tt_cutoff_percent = 50, 0..=100;
    history_per_eval_gain = 11, 0..=16;
    history_eval_gain_limit = 840, 350..=1400;
    history_eval_offset = 100, 0..=300;
    history_refutation_percent = 22, 0..=60;
    history_surprise_margin = 40, 0..=120;

    noisy_order_victim = 16, 4..=32;
    noisy_order_see_divisor = 55, 24..=96;

    correction_divisor = 17, 6..=26;
    fifty_move_horizon = 230, 120..=400;

    optimism_limit = 40, 0..=90;
    optimism_score_for_half = 50, 20..=140;

    time_opening_percent = 95, 60..=130;
    time_growth_percent = 45, 0..=90;
    time_stability_percent = 42, 20..=70;
    time_change_percent = 42, 0..=90;
    time_rivalry_percent = 260, 220..=340;
    time_effort_percent = 190, 100..=210;
    time_decline_divisor = 60, 20..=200;
    time_disappointment_divisor = 110, 40..=300;
}
