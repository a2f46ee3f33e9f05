#include "app/cli/commands.h"
#include "engine/rivals/rivals.h"
#include "engine/system/process.h"

int main(int argc, char** argv) {
    using namespace scatterscope;
    constexpr int failed = 1;
    constexpr int refused = 2;
    os::prepare_process();
    shorten_openmp_spinning();
    try {
        return cli::run_program(argc, argv);
    } catch (const Refusal& refusal) {
        cli::say_error(refusal.what());
        return refused;
    } catch (const Cancelled&) {
        cli::say_error("interrupted; nothing was written");
    } catch (const std::bad_alloc&) {
        cli::say_error(out_of_memory);
    } catch (const std::exception& error) {
        cli::say_error(error.what());
    }
    return failed;
}
