#pragma once

// The steps that scattering is timed against: `fft` and `net`. They are planned and run as any other step is,
// and all that sets them apart is here.

#include "engine/backends/backend.h"
#include "engine/baselines/network.h"

namespace scatterscope {

const StepDefinition& fft_step();
const StepDefinition& net_step();

/// The same step with two small networks that have every kind of layer. Only the self-test knows it, and
/// only they are small enough for `reference`.
const StepDefinition& small_net_step();

// The ways in which a back end can compute them.
StepImplementation fft_on_fftw();
StepImplementation fft_on_cufft();
StepImplementation net_in_plain_loops();
StepImplementation net_on_onednn(const StepDefinition& definition);
StepImplementation net_on_cudnn(const StepDefinition& definition);

/// On a busy machine, oneDNN's threads would spend their share of the cores waiting for one another, and make
/// a network look several times slower than it is. A program calls this before it starts any thread.
void shorten_openmp_spinning();

/// A baseline's output is not pictures, so it cannot be shown, exported or taken through further steps.
bool is_baseline(const StepDefinition& definition);

bool ends_in_network(const std::vector<Step>& steps);

/// Refuses an `fft` that is not alone with channels first, and a step after a network.
void require_timeable(const std::vector<Step>& steps, Layout layout);

/// Refuses `fft`, whose output is never written.
void require_results(const std::vector<Step>& steps);

/// Refuses every baseline.
void require_maps(const std::vector<Step>& steps);

}  // namespace scatterscope
