#include <fstream>
#include <ranges>

#include "engine/core/text.h"
#include "engine/io/csv.h"
#include "engine/io/npy.h"
#include "engine/study/data_set.h"

namespace scatterscope {
namespace {

[[noreturn]] void refuse_changed() {
    throw Refusal("it is not as features wrote it, so its description does not fit; write it again");
}

void read_csv_values(const std::filesystem::path& table, DataSet& data, const Job& job) {
    std::ifstream file(table, std::ios::binary);
    std::string heading;
    std::getline(file, heading);
    for_each_csv_row(file, ',', [&](const CsvRow& row) {
        job.check();
        for (const std::string& cell : row | std::views::drop(data.description.text_columns())) {
            const std::optional<double> value = parse_number<double>(trim(cell));
            if (!value) {
                refuse_changed();
            }
            data.values.push_back(static_cast<float>(*value));
        }
    });
}

/// A damaged description must not send a view beyond a row's end.
void require_consistent(const DataSet& data) {
    const PathOrder paths = transform_of(data.steps).cascade;
    const Index maps = data.description.shape[1];
    require_reducible(data.steps, data.reduction);
    if (data.description.files.empty() || data.columns() == 0 ||
        std::ssize(data.values) != std::ssize(data.description.files) * data.columns() ||
        (transformed_axes(data.steps) != 2 && maps != transform_of(data.steps).path_count) ||
        (paths.bank.scales > 0 &&
         (paths.count() > 1'000'000 ||
          maps != (data.reduction == Reduction::Isotropic ? isotropic_count(paths) : paths.count())))) {
        refuse_changed();
    }
}

}  // namespace

DataSet DataSet::read(const std::filesystem::path& table, double memory_limit, const Job& job) {
    DataSet data;
    TableDescription& description = data.description = TableDescription::read(table);
    naming_file(table, [&] {
        if (description.fingerprint && *description.fingerprint != Fingerprint::of(table, job)) {
            refuse_changed();
        }
        data.steps = parse_steps(field<std::vector<std::string>>(description.settings, "steps"));
        data.reduction =
            value_named<Reduction>(field<std::string>(description.settings, "reduce"), reduction_names)
                .value_or(Reduction::Mean);
        require_memory(2 * sizeof(float) * static_cast<double>(description.files.size()) *
                           static_cast<double>(data.columns()),
                       memory_limit, "it", "open a smaller table");
        if (table.extension() == ".csv") {
            read_csv_values(table, data, job);
        }
    });
    if (table.extension() != ".csv") {
        const Tensor array = read_npy(table, DType::Float32, memory_limit);
        data.values.assign(array.values<float>().begin(), array.values<float>().end());
    }
    naming_file(table, [&] { require_consistent(data); });
    // The folder was recorded as it was typed, and that is most often from where the table lies.
    if (std::error_code ignored; is_directory(table.parent_path() / description.folder, ignored)) {
        description.folder = (table.parent_path() / description.folder).generic_string();
    }
    // Version 0.1.0 gave folders of one name the same label.
    const Labels labels(description.files);
    for (std::size_t row = 0; row < description.files.size(); ++row) {
        if (!description.has_label_table() &&
            description.labels[row] == folder_name_of(description.files[row])) {
            description.labels[row] = labels.of(description.files[row]);
        }
    }
    data.find_classes();
    return data;
}

}  // namespace scatterscope
