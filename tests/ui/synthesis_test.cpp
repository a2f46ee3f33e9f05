#include <QAbstractButton>

#include "engine/features/origin.h"
#include "engine/io/input.h"
#include "engine/io/json.h"
#include "tests/ui/window_fixture.h"
#include "ui/synthesis/synthesis_tab.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

class SynthesisTab : public Window {
protected:
    void open_tab(const std::vector<std::string>& steps, Index iterations) {
        open_small(steps);
        show_tab("Synthesis");
        type("Synthesis/iterations", QString::number(iterations));
    }

    [[nodiscard]] const ui::LiveSynthesis& live() const { return find<ui::SynthesisTab>("Synthesis").live(); }
    [[nodiscard]] bool running() const { return window->bench().synthesizing.busy(); }

    /// Waits for the end of the run.
    Synthesis settled() {
        wait_until([&] { return live().started() && !running(); });
        return live().frame()->synthesis();
    }

    void click(const QString& name) const { find<QAbstractButton>("Synthesis/" + name).click(); }
};

TEST_F(SynthesisTab, ShowsTheEnginesImageAndContinuesIt) {
    open_tab({"scatter:J=2"}, 12);
    const Synthesis first = settled();
    EXPECT_EQ(first.iterations(), 12);
    EXPECT_THAT(live().frame()->result.title.toStdString(), HasSubstr("PSNR"));
    EXPECT_THAT(visible_text("Synthesis/state"), HasSubstr("12 iterations"));
    std::vector<Tensor> inputs;
    inputs.push_back(copy_of(window->bench().preview.outcome()->image->values));
    Synthesizer engine(SynthesisTarget(result().request, inputs, {}, {}), {}, 1, {});
    Synthesis expected = engine.start(0, {});
    engine.improve(expected, 12, {});
    EXPECT_TRUE(same_bits(*first.image, *expected.image));
    click("pause");
    const Synthesis later = settled();
    EXPECT_EQ(later.iterations(), 24);
    EXPECT_EQ(later.losses[12], first.losses.back());
}

TEST_F(SynthesisTab, AnEditASwitchOrASeedStartsItAgain) {
    open_tab({"scatter:J=2"}, 5);
    std::set<double> first_losses{settled().losses.front()};
    click("reseed");
    EXPECT_EQ(settled().seed, 1);
    first_losses.insert(settled().losses.front());
    for (const char* const name : {"order2", "scale0"}) {
        click(name);
        first_losses.insert(settled().losses.front());
    }
    type("scatter/J", "3");
    wait_for_result();
    first_losses.insert(settled().losses.front());
    EXPECT_EQ(first_losses.size(), 5);
    EXPECT_EQ(live().frame()->report.options.omission, (Omission{.orders = {2}, .scales = {0}}));
    EXPECT_TRUE(find<QAbstractButton>("Synthesis/scale2").isChecked());
}

TEST_F(SynthesisTab, StopKeepsTheBestImageAndSaysSo) {
    open({photograph}, {"scatter:J=3"});
    show_tab("Synthesis");
    wait_until([&] { return live().started() && live().frame()->synthesis().iterations() > 0; });
    press("Esc");
    const Synthesis kept = settled();
    EXPECT_LT(kept.iterations(), default_iterations);
    EXPECT_THAT(visible_text("Synthesis/state"), HasSubstr("the best image so far is kept"));
    save_with("Alt+Shift+Y", folder / "kept.npy");
    EXPECT_TRUE(same_bits(read_image(folder / "kept.npy", {}).values, *kept.image));
    EXPECT_EQ(Json::parse(read_file(folder / "kept.json"))["synthesis"]["runs"][0]["ending"], "stopped");
}

TEST_F(SynthesisTab, OneOfEarlierSettingsIsAskedAboutBeforeItIsExported) {
    open_tab({"covariance:J=2"}, 2);
    settled();
    press("Ctrl+Shift+L");
    type("covariance/L", "2");
    press("Alt+Shift+Y");
    EXPECT_THAT(confirm(), HasSubstr("earlier settings"));
    save_as(folder / "earlier.npy");
}

TEST_F(SynthesisTab, TheAnimationHasAFrameForEachEarlyIteration) {
    open_tab({"covariance:J=2"}, 6);
    settled();
    save_with("Alt+Shift+N", folder / "film.gif");
    EXPECT_EQ(read_image(folder / "film.gif", {}).values.shape()[0], 7);
    EXPECT_EQ(origin_of(folder / "film.gif", {}), Origin::View);
}

TEST_F(SynthesisTab, AConstantImageIsRefusedInPlace) {
    open({qt(folder.write("flat.npy", tensor_of({16, 16}, std::vector<double>(256, 0.5))))});
    show_tab("Synthesis");
    wait_until([&] { return !visible_text("Synthesis/refusal").empty(); });
    EXPECT_THAT(visible_text("Synthesis/refusal"), HasSubstr("constant"));
    EXPECT_EQ(live().frame(), nullptr);
}

}  // namespace
}  // namespace scatterscope::test
