//! Every number that shapes the search, each with the range in which it may be tuned.
//! Margins are in score units and depths in plies; reductions are in 1/1024 of a ply.

/// Makes each a constant function.
#[cfg(not(feature = "tune"))]
macro_rules! tunables {
    ($($name:ident = $value:literal, $min:literal..=$max:literal;)*) => {$(
        pub const fn $name() -> i32 {
            const { assert!($min <= $value && $value <= $max) };
            $value
        }
    )*};
}

/// Makes each a variable of the process, and an option that sets it.
#[cfg(feature = "tune")]
macro_rules! tunables {
    ($($name:ident = $value:literal, $min:literal..=$max:literal;)*) => {
        use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

        use crate::game::options::{Kind, Offered, Spec};

        $(
            mod $name {
                pub static VALUE: super::AtomicI32 = super::AtomicI32::new($value);
            }

            pub fn $name() -> i32 {
                $name::VALUE.load(Relaxed)
            }
        )*

        pub const TUNABLES: &[Spec] = &[$(Spec {
            name: stringify!($name),
            offered: Offered::Both,
            kind: Kind::Spin {
                default: $value,
                min: $min,
                max: $max,
                names: &[],
                set: |_, value| {
                    $name::VALUE.store(value as i32, Relaxed);
                    Ok(())
                },
            },
            help: "A parameter of the search.",
        }),*];
    };
}

tunables! {
    aspiration_depth = 4, 2..=8;
    aspiration_window = 16, 4..=30;
    aspiration_score_divisor = 16_000, 8000..=32_000;

    hunting_score = 400, 100..=1000;
    hunting_caution = 2, 1..=4;
    prover_longest_mate = 5, 2..=8;
    prover_node_percent = 50, 10..=80;

    razor_depth = 4, 2..=8;
    razor_base = 200, 0..=400;
    razor_per_depth_squared = 186, 0..=320;

    reverse_futility_depth = 8, 5..=22;
    reverse_futility_per_depth = 77, 0..=116;
    reverse_futility_improving = 55, 0..=110;
    reverse_futility_doubt_percent = 80, 0..=200;
    reverse_futility_minimum = 15, 0..=30;
    risk_per_regard = 11, 0..=18;
    risk_table_move = 200, 0..=400;
    risk_noisy_table_move = 300, 0..=680;
    risk_prey_percent = 68, 30..=100;
    regard_base = 66_000, 0..=126_000;
    regard_per_log_number = 600, 0..=1400;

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
    table_probcut_margin = 300, 0..=600;

    promise_escape = 29_000, 0..=48_000;
    promise_neglect = 14_000, 0..=40_000;
    promise_exposure = 16_000, 0..=40_000;
    promise_check = 26_000, 0..=40_000;
    promise_safe_check = 8000, 0..=24_000;
    promise_attack = 19_500, 0..=32_000;
    promise_killer = 18_000, 0..=36_000;
    promise_countermove = 12_500, 0..=20_000;
    promise_retraction = 9000, 0..=18_000;
    promise_per_gain = 110, 0..=220;
    promise_sacrifice = 30_000, 0..=60_000;
    promise_hoped_for = 50_000, 20_000..=110_000;

    demand_per_shortfall = 3500, 1900..=5700;
    demand_per_surplus = 1900, 0..=3800;
    demand_per_log_number = 450, 150..=750;
    demand_improving = 4000, 0..=12_000;
    allowance_base = 10_000, -22_000..=38_000;
    allowance_per_depth = 14_300, 5000..=24_000;
    allowance_per_doubt = 50, 0..=200;
    allowance_cut_node = 4000, 0..=16_000;

    noisy_futility_depth = 6, 3..=12;
    noisy_futility_base = 130, 0..=260;
    noisy_futility_per_depth = 104, 0..=240;
    quiet_exchange_per_depth_squared = 16, 0..=32;
    noisy_exchange_per_depth = 115, 0..=170;
    exchange_history_divisor = 64, 32..=128;

    quiescence_futility = 160, 0..=320;
    quiescence_shortfall = 320, 160..=640;
    quiescence_exchange = -40, -200..=100;
    quiescence_moves = 2, 1..=6;

    singular_depth = 6, 4..=10;
    singular_margin_per_16_depths = 15, 0..=24;
    shallow_singular_margin = 25, 0..=50;
    double_extension_margin = 10, 0..=20;
    double_extension_pv_margin = 160, 0..=320;
    triple_extension_margin = 75, 0..=130;

    internal_reduction_depth = 3, 2..=8;
    settled_reduction_depth = 12, 6..=24;
    hindsight_extension_reduction = 3, 1..=6;
    hindsight_reduction_margin = 90, 0..=180;

    reduction_quiet_base = 900, 0..=1900;
    reduction_noisy_base = 0, -1000..=1000;
    reduction_per_log_product = 390, 0..=820;
    reduction_hunting_root = 2600, 0..=6000;
    reduction_pv = 800, 0..=1600;
    reduction_former_pv = 1030, 0..=1600;
    reduction_cut_node = 1880, 0..=3400;
    reduction_not_improving = 780, 0..=1400;
    reduction_check = 400, 0..=1800;
    reduction_noisy_table_move = 770, 0..=1800;
    reduction_easy_cutoffs = 1120, 0..=1800;
    reduction_history_divisor = 13, 4..=18;
    reduction_promise_divisor = 19, 9..=36;
    reduction_per_shortfall = 3, 0..=6;
    reduction_surplus_limit = 150, 0..=300;
    reduction_shortfall_limit = 300, 50..=650;
    reduction_per_correction = 6, 0..=14;
    deeper_margin = 30, 0..=60;
    shallower_margin = 6, 0..=12;

    history_bonus_per_depth = 280, 100..=400;
    history_bonus_offset = 90, 0..=180;
    history_bonus_limit = 2600, 950..=3800;
    history_penalty_per_depth = 290, 100..=500;
    history_penalty_offset = 70, 0..=140;
    history_penalty_limit = 1600, 800..=3200;
    history_per_eval_gain = 11, 0..=16;
    history_eval_gain_limit = 840, 350..=1400;
    history_eval_offset = 100, 0..=300;
    history_refutation_percent = 32, 0..=90;

    order_victim_weight = 16, 4..=32;
    order_exchange_divisor = 55, 24..=96;

    correction_divisor = 15, 6..=26;
    fifty_move_horizon = 230, 120..=400;

    time_rivalry_percent = 260, 220..=340;
    time_effort_percent = 190, 100..=210;
    time_decline_divisor = 60, 20..=200;
}
