#include "ui/explorer/display_bar.h"

#include <QToolButton>

#include "ui/controls/theme.h"
#include "ui/document/text.h"
#include "ui/viewer/picture_painting.h"

namespace scatterscope::ui {
namespace {

QStringList channel_names(Index channels, bool may_be_colours) {
    if (channels == 3 && may_be_colours) {
        return {"Channel 0, red", "Channel 1, green", "Channel 2, blue"};
    }
    QStringList names;
    for (Index channel = 0; channel < channels; ++channel) {
        names += QString("Channel %1").arg(channel);
    }
    return names;
}

}  // namespace

DisplayBar::DisplayBar(const Viewing& viewing, Document& document)
    : OutcomeView(viewing, "display"),
      document_(document),
      contrast_(make_pane_button(view, Pane::Contrast, Qt::ToolButtonTextBesideIcon)),
      timings_(make_pane_button(view, Pane::Timings, Qt::ToolButtonTextBesideIcon)) {
    batch_index_->setPrefix("Page ");
    batch_index_->setMaximum(0);
    section_->setMaxVisibleItems(24);
    setLayout(row_of({batch_index_, channel_, step_, section_, nullptr, colours_, contrast_, timings_},
                     QMargins(4, 0, 4, 0)));
    connect(batch_index_, &QSpinBox::valueChanged, this,
            [this](int index) { view.set(&ViewSettings::batch_index, index); });
    connect(channel_, &QComboBox::activated, this,
            [this](int index) { view.set(&ViewSettings::channel, index); });
    connect(colours_, &QComboBox::activated, this,
            [this](int index) { view.set(&ViewSettings::colours, static_cast<ColourMap>(index)); });
    connect(section_, &QComboBox::activated, this,
            [this] { view.set(&ViewSettings::map, section_->currentData().toString().toStdString()); });
    connect(step_, &QComboBox::activated, this, [this](int index) {
        document_.set_last_entry(
            index + 1 < step_->count() ? std::optional<Index>(step_->currentData().toInt()) : std::nullopt);
    });
    connect(&document_, &Document::edited, this, &DisplayBar::list_steps);
    connect(&document_, &Document::kind_changed, this, &DisplayBar::list_steps);
}

void DisplayBar::refresh(const MapSet& maps) {
    const ViewSettings& settings = maps.view();
    const Shape& shape = maps.values().shape();
    const QSignalBlocker quiet(batch_index_);
    batch_index_->setMaximum(static_cast<int>(shape[0] - 1));
    batch_index_->setValue(static_cast<int>(settings.batch_index));
    replace_items(*channel_, channel_names(maps.channel_count(),
                                           maps.kind() == InputKind::Image && !maps.outcome().image->fits));
    channel_->setCurrentIndex(static_cast<int>(settings.channel));
    colours_->setCurrentIndex(static_cast<int>(settings.colours));
    list_sections(maps);
    list_steps();
}

void DisplayBar::offer(Tab::Controls controls) {
    offered_ = controls;
    show_controls();
}

void DisplayBar::show_controls() {
    constexpr int sections_in_easy_reach = 5;
    // They are listed from the outcome, which lags while a new input is slow or refused.
    const bool listed = preview.outcome() && preview.outcome()->kind() == document_.kind();
    batch_index_->setVisible(listed && offered_.testFlag(Tab::Pages) && batch_index_->maximum() > 0);
    channel_->setVisible(listed && offered_.testFlag(Tab::Channels) && channel_->count() > 1);
    // A pipeline that stops early acts on every tab.
    step_->setVisible((offered_.testFlag(Tab::Steps) || document_.chain().last_entry) && step_->count() > 1);
    section_->setVisible(offered_.testFlag(Tab::Sections) && section_->count() > sections_in_easy_reach);
    colours_->setVisible(offered_.testFlag(Tab::Colours));
    contrast_->setVisible(offered_.testFlag(Tab::Colours));
    timings_->setVisible(offered_.testFlag(Tab::Timings));
}

void DisplayBar::list_sections(const MapSet& maps) {
    if (const PathOrder paths = maps.outcome().paths(); std::exchange(listed_, paths) != paths) {
        sections_ = maps.has_paths() && maps.kind() == InputKind::Image
                        ? map_sections(maps.outcome().result.signature.paths, maps.count())
                        : std::vector<SheetSection>();
        section_->clear();
        for (const SheetSection& section : sections_) {
            section_->addItem(typeset(section.title).section(':', 0, 0),
                              qt(maps.name(section.tiles.front().id)));
        }
    }
    const auto holds_current = [&](const SheetSection& section) {
        return std::ranges::count(section.tiles, maps.current(), &SheetSection::Tile::id) > 0;
    };
    section_->setCurrentIndex(
        static_cast<int>(std::ranges::find_if(sections_, holds_current) - sections_.begin()));
}

void DisplayBar::list_steps() {
    const Document::Chain& chain = document_.chain();
    step_->clear();
    for (int position = 0; position < std::ssize(chain.entries); ++position) {
        if (chain.entries[position].enabled) {
            step_->addItem("After " + qt(chain.entries[position].step.definition->title).toLower(), position);
        }
    }
    step_->setCurrentIndex(chain.last_entry ? step_->findData(static_cast<int>(*chain.last_entry))
                                            : step_->count() - 1);
    show_controls();
}

}  // namespace scatterscope::ui
