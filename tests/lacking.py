"""The tests that need a module which Elastic's minimal server lacks, or a feature of one product alone.

Each is skipped only if the engine under test does not report what it needs.
"""

NEEDS = {
    "analysis-common": {
        "test_the_export_works_as_a_keep_filter",
        "test_class_queries_suit_the_owners_analysis",
        "test_queries_learn_from_what_the_classifier_gives_the_unlabelled",
        "test_no_query_holds_a_word_that_was_blocked_after_training_or_before",
        "test_an_index_that_load_made_finds_plurals_and_accents",
    },
    "rest-root": {"test_the_examples_run"},
    "ingest-common": {
        "test_a_copy_takes_no_alias_or_pipeline_from_the_owners_template",
        "test_removing_runs_no_pipeline_again",
        "test_nothing_of_the_owners_is_replaced",
        "test_the_owners_pipeline_is_not_run_again",
        "test_the_pipeline_keeps_current_fields_and_drops_outdated_ones",
        "test_the_template_maps_future_indices_beside_the_owners_entries",
        "test_without_statistics_it_follows_the_pending_mark",
        "test_wrapped_actions_arrive_enriched_and_are_not_written_again[True]",
    },
    "elasticsearch": {
        "test_a_copy_keeps_its_vectors_when_a_bulk_reply_is_lost",
        "test_in_place_keeps_vectors_and_the_spelling_of_keywords",
        "test_a_synthetic_source_gives_the_fields_as_written",
        "test_a_synthetic_index_that_was_mapped_without_keeping_arrays_is_mended",
        "test_a_copy_of_logs_takes_the_malformed_values_that_they_took",
        "test_the_role_for_a_copy_makes_one_with_its_vectors",
        "test_the_roles_for_enriching_in_place_and_for_serving",
        "test_a_role_that_falls_short_stops_the_run_before_the_fit",
        "test_removing_with_a_role_that_sees_only_some_fields_loses_none",
        "test_a_time_series_is_refused_in_place_and_can_be_copied",
    },
}


def needed_by(test):
    """A name stands for every case of a test, and a name with brackets for one."""
    return {part for part, names in NEEDS.items() if names & {test.name, test.originalname}}
