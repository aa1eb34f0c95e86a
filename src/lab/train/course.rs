//! A run of training from its first weights to its file, in stages that each end in a checkpoint.

use std::fs;
use std::io::{self, Write};
use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::batch::{BATCH, Batch};
use super::checkpoint::Checkpoint;
use super::model::Model;
use super::settings::TrainingSettings;
use super::trainer::Trainer;
use crate::formats::files::Replacement;
use crate::game::eval::nnue::Weights;
use crate::game::eval::nnue::quantisation::WIDTH_STEP;
use crate::lab::error::{FileFlaw, LabError};
use crate::lab::progress::progress_bar;
use crate::lab::sample::Sample;

const DEFAULT_WIDTH: usize = 512;
const MIN_STAGES: u64 = 20;
/// About two minutes of one core.
const MAX_STAGE_STEPS: u64 = 2048;

/// Where the samples come from.
pub trait Supply: Sync {
    /// A checksum of whatever decides the samples.
    fn checksum(&self) -> u32;

    fn held_out(&self) -> &[Sample];

    /// Gets ready for the steps before this one, whichever came before.
    fn prepare(&mut self, _step: u64) -> Result<(), LabError> {
        Ok(())
    }

    /// The `BATCH` samples of a step.
    fn draw(&self, step: u64) -> Vec<Sample>;
}

pub struct Course<'a> {
    settings: &'a TrainingSettings,
    /// It depends on the first weights, so a network that goes on learning sees new games.
    pub seed: u32,
    model: Model,
    output: Replacement,
}

impl<'a> Course<'a> {
    pub fn new(settings: &'a TrainingSettings) -> Result<Self, LabError> {
        settings.threads.start()?;
        let model = first_model(settings)?;
        let output =
            Replacement::begin(&settings.output).map_err(LabError::at(&settings.output))?;
        Ok(Self { settings, seed: settings.seed ^ model.checksum(), model, output })
    }

    pub fn run(mut self, mut supply: impl Supply) -> Result<(), LabError> {
        let TrainingSettings { output, samples, decay, scale, seed, .. } = self.settings;
        let run = format!(
            "--samples {samples} --rate {} --decay {decay} --scale {scale} --seed {seed}, \
             the first weights {:08x} and the positions {:08x}",
            self.settings.peak_rate(),
            self.seed,
            supply.checksum()
        );
        let checkpoint = Checkpoint { path: output.with_added_extension("checkpoint"), run };
        let step = checkpoint.restore(&mut self.model)?;
        let mut trainer = Trainer::new(self.model, *decay, self.seed)?;
        fit(self.settings, &mut supply, &mut trainer, &checkpoint, step)?;

        let bytes = trainer.model.export().into_bytes();
        self.output
            .write_all(&bytes)
            .and_then(|()| self.output.finish())
            .map_err(LabError::at(output))?;
        fs::remove_file(&checkpoint.path).map_err(LabError::at(&checkpoint.path))
    }
}

fn first_model(settings: &TrainingSettings) -> Result<Model, LabError> {
    let mut networks = Vec::new();
    for path in &settings.from {
        let network = Weights::load(path).map_err(|it| LabError::unusable(path, it))?;
        if settings.width.is_some_and(|wanted| wanted < network.blocks * WIDTH_STEP) {
            return Err(LabError::unusable(path, FileFlaw::TooWide));
        }
        networks.push(network);
    }
    let widest = networks.iter().map(|network| network.blocks * WIDTH_STEP).max();
    let width = settings.width.or(widest).unwrap_or(DEFAULT_WIDTH);
    let random =
        || Model::random(width, &mut Xoshiro256PlusPlus::seed_from_u64(settings.seed.into()));
    let Some((first, others)) = networks.split_first() else { return random() };
    let mut mean = random()?.taking_over(first);
    for (count, network) in (2u16..).zip(others) {
        mean.blend(&random()?.taking_over(network), f32::from(count).recip());
    }
    Ok(mean)
}

fn fit(
    settings: &TrainingSettings,
    supply: &mut impl Supply,
    trainer: &mut Trainer,
    checkpoint: &Checkpoint,
    mut done: u64,
) -> Result<(), LabError> {
    let (steps, scale, started) = (settings.steps(), settings.scale.into(), Instant::now());
    let progress = progress_bar(done * BATCH as u64, steps * BATCH as u64);
    let held_out: Vec<_> =
        supply.held_out().chunks(BATCH).map(|it| Batch::new(it.to_vec(), scale)).collect();
    let report = |trainer: &mut Trainer, done: u64, training_error: Option<f64>| {
        let mut line = format!("{} samples, {:.0?}", done * BATCH as u64, started.elapsed());
        line.extend(training_error.map(|error| format!(", training error {error:.6}")));
        if !held_out.is_empty() {
            line += &format!(", held-out error {:.6}", trainer.error(&held_out));
        }
        // Hours of training must not end because nobody reads this.
        let _ = progress.suspend(|| writeln!(io::stdout(), "{line}"));
    };
    report(trainer, done, None);
    while done < steps {
        let stage = done..steps.min(done + steps.div_ceil(MIN_STAGES).min(MAX_STAGE_STEPS));
        supply.prepare(stage.end)?;
        let draw = |step| Batch::new(supply.draw(step), scale);
        let (mut batch, mut error) = (draw(stage.start), 0.0);
        for step in stage.clone() {
            let batch_error;
            (batch_error, batch) =
                trainer.step(&batch, step, settings.rate_at(step), || draw(step + 1));
            error += batch_error;
            progress.inc(BATCH as u64);
        }
        done = stage.end;
        checkpoint.save(&trainer.model, done)?;
        report(trainer, done, Some(error / (stage.end - stage.start) as f64));
    }
    progress.finish_and_clear();
    Ok(())
}
